// A client's actors, effects and character parts as pooled objects of any renderer.
import * as abi from "./abi.g.js";
import type { Client } from "./client.js";
import type { AnyActor } from "./entities.js";
import type { PoolInfo } from "./game.js";
import { ask, callback, check, itself, own, pack, peek, put, release, textAt, wasm } from "./native.js";
import type { AnyGame, GameType, Names, Transform } from "./types.js";

/** An object is created, then placed, shown and hidden any number of times, and destroyed. These may not poll or control. */
export interface Engine<T, G extends GameType = AnyGame> {
  /** Makes a hidden object for a pool or a part class. Nothing leaves its actors without one. */
  create(pool: PoolInfo): T | undefined;
  show(object: T): void;
  hide(object: T): void;
  destroy?(object: T): void;
  /** Before it is shown, and whenever it has moved. */
  place(object: T, world: Transform): void;
  /** It now stands for this actor, or for a part of it. That of a prediction waits for the server's actor. */
  bind?(object: T, actor: AnyActor<G>, isPart: boolean): void;
  /** An effect is to start, so many seconds in. */
  play?(object: T, age: number): void;
}

export interface SceneOptions {
  /** Placements have Y up and -Z forward, as in three.js. Otherwise they are in Tidepool's axes. */
  yUp?: boolean;
  /** No pool is filled in advance to more than this: by default 256. */
  maxWarm?: number;
}

interface Host { client: Client; engine: Engine<unknown>; objects: Map<bigint, unknown>; created: bigint; yUp: boolean }

const withYUp = ({ position: p, rotation: r, scale: s }: Transform): Transform => ({
  position: { x: -p.y, y: p.z, z: -p.x }, rotation: { x: -r.y, y: r.z, z: -r.x, w: r.w }, scale: { x: s.y, y: s.z, z: s.x },
});

const bind = ({ client, engine, objects }: Host, id: bigint, actor: bigint, part = 0n) =>
  void (actor !== 0n && engine.bind?.(objects.get(id), client.actorOf(actor)!, part !== 0n));

const functions = {
  create: callback("tp_engine_create", (host: Host, name, kind) => {
    const { game } = host.client, pool = (kind === abi.TP_KIND_PART ? game.parts : game.pools).get(textAt(name));
    const object = pool && host.engine.create(pool);
    if (object === undefined || object === null) return 0n;
    host.objects.set(++host.created, object);
    return host.created;
  }),
  show: callback("tp_engine_show", ({ engine, objects }: Host, id) => engine.show(objects.get(id))),
  hide: callback("tp_engine_hide", ({ engine, objects }: Host, id) => engine.hide(objects.get(id))),
  destroy: callback("tp_engine_destroy", ({ engine, objects }: Host, id) => {
    engine.destroy?.(objects.get(id));
    objects.delete(id);
  }),
  place: callback("tp_engine_place", ({ engine, objects, yUp }: Host, id, world) =>
    engine.place(objects.get(id), (yUp ? withYUp : itself)(peek("tp_transform", world)))),
  play: callback("tp_engine_play", ({ engine, objects }: Host, id, age) => engine.play?.(objects.get(id), age)),
  shown: callback("tp_engine_shown", bind),
  adopted: callback("tp_engine_adopted", bind),
};

/** Each activation takes an object from its pool, and each removal returns it. */
export class Scene<T, G extends GameType = AnyGame> {
  readonly #host: Host;
  readonly #user: number;
  readonly #pools: bigint;
  readonly #scene: bigint;

  constructor(client: Client<G>, engine: Engine<T, G>, { yUp = false, maxWarm }: SceneOptions = {}) {
    this.#host = { client: client as never, engine: engine as never, objects: new Map(), created: 0n, yUp };
    const user = (this.#user = own(this.#host));
    const table = Object.fromEntries(Object.entries(functions).map(([name, pointer]) => [name, pointer()]));
    const pools = (this.#pools = ask("u64", (out) => wasm._tp_pools_create(pack("tp_engine", { user, ...table }), out), itself));
    const options = { by_name: 1, max_warm: maxWarm };
    this.#scene = ask("u64", (out) => wasm._tp_scene_create_with(client.handle, pools, pack("tp_scene_options", options), out), itself);
  }

  /** How many objects the engine has created so far. */
  get created(): number { return Number(this.#host.created); }

  /** Call it once a frame, after `poll` and `control`. */
  update(): void { check(wasm._tp_scene_update(this.#scene, performance.now() / 1000), abi.TP_BAD_HANDLE); }

  /** Undefined unless it is shown. */
  objectOf({ id }: { id: bigint }): T | undefined {
    if (this.#host.client.closed) return undefined;
    return this.#host.objects.get(ask("u64", (out) => wasm._tp_scene_object_of(this.#scene, id, out), itself)) as T | undefined;
  }

  /** Plays one of the pools' effects on this client alone, for the pool's lifespan. The position is in the scene's axes. */
  play(pool: Names<G["pools"]>, { x, y, z }: Transform["position"]): void {
    ask("u64", (out) => {
      const transform = pack("tp_transform", { position: { x, y, z }, rotation: { w: 1 }, scale: { x: 1, y: 1, z: 1 } });
      if (this.#host.yUp) wasm._tp_from_engine(abi.TP_SPACE_GODOT, transform);
      return wasm._tp_scene_play(this.#scene, put(pool), pack("tp_effect_options", { transform }), out);
    }, itself);
  }

  /** Hides and destroys every object. */
  dispose(): void {
    const result = wasm._tp_pools_destroy(this.#pools);
    if (result === abi.TP_OK) release(this.#user);
    check(result, abi.TP_BAD_HANDLE);
  }
}
