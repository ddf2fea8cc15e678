// The actors, players and world of the mirror. Each property reads the mirror when it is used.
import type * as abi from "./abi.g.js";
import type { Client } from "./client.js";
import { decode, decodeAll, tagNames, type PoolInfo } from "./game.js";
import { ask, check, peek, put, room, scoped, wasm } from "./native.js";
import type { AnyGame, GameType, HolderType, Names, Quat, Transform, Vec3 } from "./types.js";

/** @internal Makes a call that gives an array of ids. */
export function askIds(call: (ids: number, count: number) => number): bigint[] {
  return scoped(() => {
    const out = room(8);
    check(call(out, out + 4));
    return idsAt(peek("u32", out), peek("u32", out + 4));
  });
}

/** @internal */
export const idsAt = (first: number, length: number): bigint[] => Array.from({ length }, (_, index) => peek("u64", first + 8 * index));

/** An object with a getter for each name. */
function getters(names: Iterable<string>, get: (name: string) => unknown): never {
  const entries = [...names].map((name) => [name, { enumerable: true, get: () => get(name) }]);
  return Object.defineProperties({}, Object.fromEntries(entries)) as never;
}

/** Something that has fields and lists. Once it has been removed, it can be read until the next poll, and then throws. */
export class Entity<H extends HolderType = AnyGame["world"]> {
  /** False once it has been removed. */
  active = true;
  #fields?: H["fields"];
  #lists?: Entity<H>["lists"];

  /** It is the same on the server and on every client. The world's is zero. */
  readonly id: bigint;
  readonly info: PoolInfo;
  /** @internal */
  protected readonly client: Client;

  /** @internal */
  constructor(client: Client, id: bigint, info: PoolInfo) {
    this.client = client;
    this.id = id;
    this.info = info;
  }

  get fields(): Readonly<H["fields"]> {
    return (this.#fields ??= getters(this.info.fields.keys(), (name) =>
      ask("tp_value", (out) => wasm._tp_field_get(this.client.handle, this.id, put(name), out), (raw) => decode(this.info.fields.get(name), raw))));
  }

  /** Each list is a new Map of its items, by their ids. */
  get lists(): { readonly [L in keyof H["lists"]]: Map<bigint, H["lists"][L]> } {
    return (this.#lists ??= getters(this.info.lists.keys(), (name) => this.readItems(name, this.itemIds(name))));
  }

  /** @internal */
  readItems(list: string, ids: bigint[]): Map<bigint, object> {
    const read = (id: bigint) => decodeAll(this.info.lists.get(list)!, (name, out) => wasm._tp_field_get(this.client.handle, id, name, out));
    return new Map(ids.map((id) => [id, read(id)]));
  }

  /** @internal */
  protected itemIds(list: string): bigint[] {
    return askIds((ids, count) => wasm._tp_items(this.client.handle, this.id, put(list), ids, count));
  }
}

export interface Part { id: bigint; partClass: string; asset: string; socket: string }

export class Actor<G extends GameType = AnyGame, P extends Names<G["pools"]> = Names<G["pools"]>> extends Entity<G["pools"][P]> {
  get pool(): P { return this.info.name as P; }
  /** Where to draw it in this frame. */
  get transform(): Transform { return this.#read((raw) => raw.render_transform); }
  get position(): Vec3 { return this.transform.position; }
  get rotation(): Quat { return this.transform.rotation; }
  get velocity(): Vec3 { return this.#read((raw) => raw.velocity); }
  /** Seconds since its activation. */
  get age(): number { return this.#read((raw) => raw.age); }
  get team(): number { return this.#read((raw) => raw.team); }
  /** Undefined unless that player is in the mirror. */
  get owner(): Player<G> | undefined { return this.client.linkedPlayer(this.#read((raw) => raw.owner)) as never; }
  get parent(): AnyActor<G> | undefined { return this.client.linkedActor(this.#read((raw) => raw.parent)) as never; }
  get socket(): string { return this.#read((raw) => raw.socket); }
  /** Whether this client predicted it, and so has shown it already. */
  get predicted(): boolean { return this.#read((raw) => raw.prediction !== 0n); }
  get bodyStyle(): string { return this.#read((raw) => raw.body_style); }
  get partTags(): string[] { return this.#read((raw) => tagNames(this.client.game.tags, raw.part_tags)); }

  /** For a pool that has parts. */
  get parts(): Part[] {
    return this.itemIds("$parts").map((id) => ask("tp_part", (out) => wasm._tp_part_get(this.client.handle, id, out),
      (raw) => ({ id, partClass: raw.part_class, asset: raw.asset, socket: raw.socket })));
  }

  #read<T>(use: (raw: abi.tp_actor) => T): T {
    return ask("tp_actor", (out) => wasm._tp_actor_get(this.client.handle, this.id, out), use);
  }
}

/** An actor of any pool. A test of its `pool` tells TypeScript its fields. */
export type AnyActor<G extends GameType = AnyGame> = { [P in Names<G["pools"]>]: Actor<G, P> }[Names<G["pools"]>];

export class Player<G extends GameType = AnyGame> extends Entity<G["player"]> {
  get name(): string { return this.#read((raw) => raw.name); }
  get team(): number { return this.#read((raw) => raw.team); }
  /** Undefined unless it is in the mirror. */
  get pawn(): AnyActor<G> | undefined { return this.client.linkedActor(this.#read((raw) => raw.pawn)) as never; }
  get isBot(): boolean { return this.#read((raw) => raw.is_bot !== 0); }
  /** Its link has dropped, and it may be back. */
  get away(): boolean { return this.#read((raw) => raw.away !== 0); }
  /** Seconds. */
  get roundTrip(): number { return this.#read((raw) => raw.round_trip); }

  #read<T>(use: (raw: abi.tp_player) => T): T {
    return ask("tp_player", (out) => wasm._tp_player_get(this.client.handle, this.id, out), use);
  }
}
