// What one of the game's own predicted steps works on.
import * as abi from "./abi.g.js";
import type { Client } from "./client.js";
import { decode, decodeAll, packMembers, packValue, type RecordInfo } from "./game.js";
import { ask, callback, check, itself, pack, peek, poke, put, scoped, wasm } from "./native.js";
import type { Quat, Transform, Value, Values, Vec3 } from "./types.js";

export type StepFunction = (pawn: PawnStep, input: Values) => void;
export interface WalkSettings { speed?: number; gravity?: number; jumpHeight?: number; stepHeight?: number; maxSlope?: number }
export interface Hit { actor: bigint; point: Vec3; normal: Vec3 }

/** @internal */
export interface OwnStep { client: Client; name: string; run: StepFunction }

/**
 * Each member is as in the C++ PawnStep, and works only during the step. The server's floats have 32 bits, so put
 * Math.fround around each operation on one.
 */
export class PawnStep {
  readonly #at: number;
  readonly #client: Client;

  /** @internal */
  constructor(client: Client, at: number) {
    this.#client = client;
    this.#at = at;
  }

  get position(): Readonly<Vec3> { return this.#state.position; }
  set position(position: Vec3) { poke("tp_step", this.#at, { position }); }
  get rotation(): Readonly<Quat> { return this.#state.rotation; }
  set rotation(rotation: Quat) { poke("tp_step", this.#at, { rotation }); }
  get velocity(): Readonly<Vec3> { return this.#state.velocity; }
  set velocity(velocity: Vec3) { poke("tp_step", this.#at, { velocity }); }
  get grounded(): boolean { return this.#state.grounded !== 0; }
  set grounded(grounded: boolean) { poke("tp_step", this.#at, { grounded: Number(grounded) }); }
  get dt(): number { return this.#state.dt; }
  get alive(): boolean { return this.#state.alive !== 0; }
  get tick(): number { return ask("i64", (out) => wasm._tp_step_tick(this.#at, out), itself); }

  /** These three give the same bits as the server's. */
  sin(angle: number): number { return wasm._tp_exact_sin(angle); }
  cos(angle: number): number { return wasm._tp_exact_cos(angle); }
  atan2(y: number, x: number): number { return wasm._tp_exact_atan2(y, x); }

  get(field: string): Value {
    return ask("tp_value", (out) => wasm._tp_step_get(this.#at, put(field), out), (raw) => decode(this.#pool.fields.get(field), raw));
  }

  getWorld(field: string): Value {
    return ask("tp_value", (out) => wasm._tp_step_world_get(this.#at, put(field), out), (raw) => decode(this.#client.game.world.fields.get(field), raw));
  }

  set(field: string, value: Value): boolean {
    return this.#try(() => wasm._tp_step_set(this.#at, put(field), packValue(this.#pool.fields.get(field), value)));
  }

  /** One of this step's two numbers. With a value, it sets it first. */
  counter(index: 0 | 1, value?: number): number {
    const at = ask("u32", (out) => wasm._tp_step_counters(this.#at, out), itself) + (index ? 4 : 0);
    poke("u32", at, value);
    return peek("u32", at);
  }

  random(low: number, high: number): number { return ask("f32", (out) => wasm._tp_step_random(this.#at, low, high, out), itself); }
  socket(name: string): Transform { return ask("tp_transform", (out) => wasm._tp_step_socket(this.#at, put(name), out), itself); }

  ray(from: Vec3, to: Vec3): (Hit & { distance: number }) | undefined {
    return ask("tp_ray_hit", (out) => wasm._tp_step_ray(this.#at, pack("tp_vec3", from), pack("tp_vec3", to), out),
      ({ hit, actor, point, normal, distance }) => (hit ? { actor, point, normal, distance } : undefined));
  }

  sweep(from: Vec3, to: Vec3, radius: number, height: number): (Hit & { fraction: number }) | undefined {
    return ask("tp_sweep_hit", (out) => wasm._tp_step_sweep(this.#at, pack("tp_sweep", { from, to, radius, height }), out),
      ({ hit, actor, point, normal, fraction }) => (hit ? { actor, point, normal, fraction } : undefined));
  }

  walk(x: number, y: number, jump = false, { speed, gravity, jumpHeight, stepHeight, maxSlope }: WalkSettings = {}): void {
    scoped(() => {
      const walk = pack("tp_walk");
      check(wasm._tp_walk_defaults(walk));
      poke("tp_walk", walk, { x, y, jump: Number(jump), speed, gravity, jump_height: jumpHeight, step_height: stepHeight, max_slope: maxSlope });
      check(wasm._tp_step_walk(this.#at, walk));
    });
  }

  moveBy(way: Vec3): void { this.#try(() => wasm._tp_step_move_by(this.#at, pack("tp_vec3", way))); }
  teleport(to: Vec3): boolean { return this.#try(() => wasm._tp_step_teleport(this.#at, pack("tp_vec3", to))); }

  activate(pool: string, position: Vec3, rotation: Quat = { x: 0, y: 0, z: 0, w: 1 }, velocity: Vec3 = { x: 0, y: 0, z: 0 }): boolean {
    const transform = { position, rotation, scale: { x: 1, y: 1, z: 1 } };
    return this.#try(() => wasm._tp_step_activate(this.#at, put(pool), pack("tp_transform", transform), pack("tp_vec3", velocity)));
  }

  raise(event: string, members: Values = {}): boolean {
    return this.#try(() => wasm._tp_step_raise(this.#at, put(event), ...packMembers(this.#client.game.serverEvents.get(event), members)));
  }

  get #state(): abi.tp_step { return peek("tp_step", this.#at); }
  get #pool(): RecordInfo { return this.#client.actorOf(ask("u64", (out) => wasm._tp_step_pawn(this.#at, out), itself))!.info; }
  #try(call: () => number): boolean { return scoped(() => check(call(), abi.TP_INVALID_ARGUMENT)); }
}

/** @internal */
export const stepPointer = callback("tp_step_function", ({ client, name, run }: OwnStep, at) => {
  const input = client.game.inputs.get(client.game.steps.get(name)!.input)!;
  run(new PawnStep(client, at), decodeAll(input, (member, out) => wasm._tp_step_input(at, member, out)));
});
