// What a client tells its listeners.
import type { AnyActor, Entity, Player } from "./entities.js";
import type { AnyGame, GameType, HolderType, Value, Values } from "./types.js";

export interface Match {
  number: number;
  /** Empty in a game that has no levels. */
  level: string;
  asset: string;
  /** False if the match before was in the same level. */
  newLevel: boolean;
}

/** Why a connection ended. `connect` rejects with one too. */
export class Disconnect extends Error {
  override name = "Disconnect";

  /** `reason` is such as "unreachable", "token_expired" or "shutdown". After "transferred", go on at `address` with `token`. */
  constructor(readonly reason: string, message: string, readonly address = "", readonly token = "") {
    super(message);
  }
}

/** The arguments of each listener. */
export interface ClientEvents<G extends GameType = AnyGame> {
  match: [match: Match];
  linkLost: [];
  resumed: [];
  /** The last event. Everything has been removed before it. */
  disconnect: [why: Disconnect];
  activate: [actor: AnyActor<G>];
  /** The cause is such as "expired", "killed" or "out_of_view". The actor's last state can still be read. */
  remove: [actor: AnyActor<G>, cause: string];
  playerJoin: [player: Player<G>];
  playerLeave: [player: Player<G>];
  /** Of an actor, a player or the world. It is not raised for the values that an activation brings. */
  change: [entity: Entity<HolderType>, field: string, now: Value, was: Value];
  items: [entity: Entity<HolderType>, list: string, how: "added" | "changed" | "removed", items: Map<bigint, Values>];
  /** Any of the game's own events. `onEvent` takes one of them, with its type. */
  event: [name: string, members: Values, actor: AnyActor<G> | undefined];
  /** A replay has finished seeking. */
  sought: [];
}

/** @internal */
export const EVENT_NAMES: Record<keyof ClientEvents, true> = {
  match: true, linkLost: true, resumed: true, disconnect: true, activate: true, remove: true, playerJoin: true, playerLeave: true,
  change: true, items: true, event: true, sought: true,
};

/** @internal A listener that throws does not keep the others from being called. */
export class Listeners {
  readonly errors: unknown[] = [];
  readonly #byName = new Map<string, ((...values: never[]) => void)[]>();

  add(name: string, listener: (...values: never[]) => void): () => void {
    this.#byName.set(name, [...(this.#byName.get(name) ?? []), listener]);
    return () => void this.#byName.set(name, this.#byName.get(name)!.filter((other) => other !== listener));
  }

  /** `make` gives the arguments, and is called only if anyone listens. */
  emit<K extends keyof ClientEvents>(name: K, make: () => ClientEvents[K]): void {
    const listeners = this.#byName.get(name);
    if (!listeners?.length) return;
    const values = make();
    for (const listener of listeners) {
      try {
        listener(...(values as never[]));
      } catch (error) {
        this.errors.push(error);
      }
    }
  }
}
