// The controls of a client that plays a recording.
import type * as abi from "./abi.g.js";
import { ask, check, wasm } from "./native.js";

/** Times are in seconds. Each control takes effect in the next poll. At its end a replay pauses. */
export class Replay {
  readonly #client: bigint;

  /** @internal */
  constructor(client: bigint) {
    this.#client = client;
    check(wasm._tp_replay_set_holds_at_end(client, 1));
  }

  get position(): number { return this.#read((raw) => raw.position); }
  get length(): number { return this.#read((raw) => raw.length); }
  get atEnd(): boolean { return this.#read((raw) => raw.at_end !== 0); }
  get paused(): boolean { return this.#read((raw) => raw.paused !== 0); }
  set paused(paused: boolean) { check(wasm._tp_replay_set_paused(this.#client, Number(paused))); }
  get speed(): number { return this.#read((raw) => raw.speed); }
  set speed(speed: number) { check(wasm._tp_replay_set_speed(this.#client, speed)); }

  /** It takes two polls: the first removes everything, and the second has all that is there. */
  seek(position: number): void { check(wasm._tp_replay_seek(this.#client, position)); }
  /** Pauses, and has the next poll play one recorded poll. */
  step(): void { check(wasm._tp_replay_step(this.#client)); }

  #read<T>(use: (raw: abi.tp_replay_status) => T): T {
    return ask("tp_replay_status", (out) => wasm._tp_replay_get_status(this.#client, out), use);
  }
}
