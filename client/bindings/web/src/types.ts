// The shape of a game's type, as `tidepool-ctl generate typescript` writes it, and the values in it.

/** Tidepool's units are metres, with X forward, Y left and Z up. */
export interface Vec3 { x: number; y: number; z: number }
export interface Quat extends Vec3 { w: number }
export interface Transform { position: Vec3; rotation: Quat; scale: Vec3 }

/** An enum is its value's name, tags are their names, and an actor or a player is its id, where `0n` is none. */
export type Value = boolean | number | bigint | string | string[] | Uint8Array | Vec3;
export type Values = Record<string, Value>;

export interface HolderType { fields: object; lists: object }

export interface GameType {
  pools: Record<string, HolderType>;
  world: HolderType;
  player: HolderType;
  inputs: Record<string, object>;
  serverEvents: Record<string, object>;
  clientEvents: Record<string, object>;
  requests: Record<string, { ask: object; reply: object }>;
}

export interface AnyHolder { fields: Values; lists: Record<string, Values> }

/** For a program that has no generated type. Any name compiles, and a wrong one throws. */
export interface AnyGame {
  pools: Record<string, AnyHolder>;
  world: AnyHolder;
  player: AnyHolder;
  inputs: Record<string, Values>;
  serverEvents: Record<string, Values>;
  clientEvents: Record<string, Values>;
  requests: Record<string, { ask: Values; reply: Values }>;
}

export type Names<T> = keyof T & string;
