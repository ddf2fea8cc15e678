// A connection to a server, and the mirror of what it lets this client see.
import * as abi from "./abi.g.js";
import { Actor, Entity, Player, askIds, idsAt, type AnyActor } from "./entities.js";
import { Disconnect, EVENT_NAMES, Listeners, type ClientEvents, type Match } from "./events.js";
import { Game, REQUEST_ID, decode, decodeAll, packMembers } from "./game.js";
import { TidepoolError, ask, bytesAt, check, errorOf, itself, load, own, pack, peek, put, release, room, scoped, textAt, wasm, type Some } from "./native.js";
import { nativeOptions, type ConnectOptions, type ReplayOptions } from "./options.js";
import { Replay } from "./replay.js";
import { stepPointer } from "./step.js";
import { Dialer, packTransport } from "./transport.js";
import type { AnyGame, GameType, Names, Value, Values } from "./types.js";

const STATES = ["connecting", "joined", "resuming", "disconnected"] as const;
const ITEM_CHANGES = { [abi.TP_EVENT_ITEMS_ADDED]: "added", [abi.TP_EVENT_ITEMS_CHANGED]: "changed", [abi.TP_EVENT_ITEMS_REMOVED]: "removed" } as const;
/** The client polls itself when the game has not done so for this long, as in a hidden tab. */
const IDLE_MS = 100, IDLE_POLL_MS = 16;

/** Counts are totals since the start, and times are in seconds. */
export interface Stats {
  roundTrip: number; jitter: number; loss: number; interpolationDelay: number; silence: number;
  bytesReceived: number; bytesSent: number; resumes: number; predictedSteps: number; corrections: number;
}

/** In Tidepool's axes. A triangle is three corners, anticlockwise from its front. */
export interface LevelMesh { vertices: Float32Array; corners: Uint32Array }

/** Resolves once the server has admitted the client, or rejects with a Disconnect. */
export async function connect<G extends GameType = AnyGame>(options: ConnectOptions): Promise<Client<G>> {
  const Socket = options.WebSocket ?? globalThis.WebSocket;
  if (!Socket) throw new TidepoolError("invalid_argument", 'there is no WebSocket here: use Node 22, or give that of the package "ws" as an option');
  await load();
  return new Client<G>(options, () => new Socket(String(options.url)) as WebSocket).joined.catch((why: Disconnect) => {
    // A browser does not tell a page why a WebSocket failed.
    if (why.reason === "unreachable") why.message += `. Is ${options.url} the server's --web address, and does --web-origin allow this page?`;
    throw why;
  });
}

/** Plays a recording as if it were a server. `client.replay` has the controls. */
export async function openReplay<G extends GameType = AnyGame>(recording: Uint8Array, options: ReplayOptions = {}): Promise<Client<G>> {
  await load();
  return new Client<G>(options, recording).joined;
}

export class Client<G extends GameType = AnyGame> {
  /** Undefined unless it plays a recording. */
  readonly replay?: Replay;
  /** @internal */
  readonly handle: bigint;
  /** @internal */
  readonly joined: Promise<this>;
  /** @internal */
  closed = false;

  readonly #listeners = new Listeners();
  readonly #actors = new Map<bigint, Actor>();
  readonly #players = new Map<bigint, Player>();
  readonly #requests = new Map<bigint, { resolve(reply: Values): void; reject(error: Error): void }>();
  readonly #owners: number[] = [];
  readonly #timer: ReturnType<typeof setInterval>;
  #admit!: () => void;
  #game?: Game;
  #world?: Entity;
  #finalStats?: Stats;
  #polling = false;
  #lastOwnPoll = -Infinity;

  /** @internal */
  constructor(options: Partial<ConnectOptions>, source: Uint8Array | (() => WebSocket)) {
    const keep = (owner: unknown) => this.#owners[this.#owners.push(own(owner)) - 1];
    const schema = ask("u64", (out) => wasm._tp_schema_create(out), itself);
    const sourceOptions = (): Some<abi.tp_client_options> => typeof source === "function"
      ? { transport: packTransport(keep(new Dialer(source, () => this.#pollIfIdle()))) }
      : { replay_bytes: put(source), replay_size: source.length };
    try {
      for (const [name, run] of Object.entries(options.steps ?? {}))
        scoped(() => check(wasm._tp_schema_step(schema, put(name), stepPointer(), keep({ client: this, name, run }))));
      const given = () => pack("tp_client_options", { ...nativeOptions(options, keep), ...sourceOptions(), schema });
      this.handle = ask("u64", (out) => wasm._tp_client_create(given(), out), itself);
    } catch (error) {
      this.#owners.forEach(release);
      throw error;
    } finally {
      wasm._tp_schema_destroy(schema);
    }
    if (typeof source !== "function") this.replay = new Replay(this.handle);
    this.#timer = setInterval(() => this.#pollIfIdle(), IDLE_POLL_MS);
    this.joined = new Promise((resolve, reject) => {
      this.#admit = () => resolve(this);
      this.on("disconnect", reject);
    });
  }

  get state(): (typeof STATES)[number] { return this.closed ? "disconnected" : STATES[this.#status((raw) => raw.state)]; }
  /** What the server declares. */
  get game(): Game { return (this.#game ??= this.#status((raw) => new Game(this.handle, raw))); }
  get match(): Match { return this.#status((raw) => ({ number: raw.match, level: raw.level, asset: raw.level_asset, newLevel: raw.new_level !== 0 })); }
  /** The newest tick from the server. */
  get tick(): number { return this.#status((raw) => raw.tick); }
  /** All state of this tick and those before it has arrived. */
  get completeTick(): number { return this.#status((raw) => raw.complete_tick); }

  get world(): Entity<G["world"]> { return (this.#world ??= new Entity(this as never, 0n, this.game.world)) as never; }
  get players(): Player<G>[] { return [...this.#players.values()] as never; }
  /** This client's own player and pawn. Each is undefined while there is none. */
  get player(): Player<G> | undefined { return this.findPlayer(this.#status((raw) => raw.player)); }
  get pawn(): AnyActor<G> | undefined { return this.findActor(this.#status((raw) => raw.pawn)); }
  /** For the camera: the pawn of the player whom this client spectates, or else its own. */
  get viewedPawn(): AnyActor<G> | undefined { return this.findActor(this.#status((raw) => raw.viewed_pawn)); }

  get stats(): Stats {
    return this.#finalStats ?? ask("tp_client_stats", (out) => wasm._tp_client_get_stats(this.handle, out), (raw) => ({
      roundTrip: raw.round_trip, jitter: raw.jitter, loss: raw.loss, interpolationDelay: raw.interpolation_delay, silence: raw.silence,
      bytesReceived: Number(raw.bytes_received), bytesSent: Number(raw.bytes_sent), resumes: Number(raw.resumes),
      predictedSteps: Number(raw.predicted_steps), corrections: Number(raw.corrections),
    }));
  }

  /** Those of one pool, or of all. */
  actors(): AnyActor<G>[];
  actors<P extends Names<G["pools"]>>(pool: P): Actor<G, P>[];
  actors(pool?: string): unknown[] {
    return this.closed ? [] : askIds((ids, count) => wasm._tp_actors(this.handle, put(pool), ids, count)).map((id) => this.actorOf(id));
  }

  findActor(id: bigint): AnyActor<G> | undefined { return this.#actors.get(id) as never; }
  findPlayer(id: bigint): Player<G> | undefined { return this.#players.get(id) as never; }

  /** A field of this client's own pawn as prediction has it, such as the ammunition after this frame's shot. */
  predictedField(field: string): Value | undefined {
    const pawn = this.pawn as Actor | undefined;
    if (!pawn?.info.fields.has(field)) return undefined;
    const get = (out: number) => wasm._tp_predicted_field_get(this.handle, put(field), out) && wasm._tp_field_get(this.handle, pawn.id, put(field), out);
    return ask("tp_value", get, (raw) => decode(pawn.info.fields.get(field), raw));
  }

  /** For a countdown to a timestamp. It is negative once the moment is past. */
  secondsUntil(tick: number): number { return this.#status((raw) => raw.server_time && (tick - raw.server_time) / raw.tick_rate); }

  /** What the server collides with. It is empty unless the server sends it. */
  levelMesh(): LevelMesh { return this.#mesh((out) => wasm._tp_client_get_mesh(this.handle, out)); }
  /** The mesh of an actor of the pool "Mover", such as a door or a lift, about its position. */
  moverMesh(mover: { fields: object }): LevelMesh {
    return this.#mesh((out) => wasm._tp_client_get_shape(this.handle, Number((mover.fields as Values).shape), out));
  }
  /** With the option `loadsLevels`. A level that another has overtaken is ignored. */
  levelLoaded(level: string): void { scoped(() => check(wasm._tp_client_level_loaded(this.handle, put(level)), abi.TP_BAD_HANDLE)); }

  /** Returns what stops the listening. */
  on<K extends keyof ClientEvents>(name: K, listener: (...values: ClientEvents<G>[K]) => void): () => void {
    if (!Object.hasOwn(EVENT_NAMES, name))
      throw new TidepoolError("invalid_argument", `a client has no event "${name}", expected one of: ${Object.keys(EVENT_NAMES).join(", ")}`);
    return this.#listeners.add(name, listener as never);
  }

  onEvent<E extends Names<G["serverEvents"]>>(name: E, listener: (members: G["serverEvents"][E], actor?: AnyActor<G>) => void): () => void {
    if (!this.game.serverEvents.has(name)) throw new TidepoolError("invalid_argument", `the game has no event "${name}"`);
    return this.on("event", (heard, members, actor) => heard === name && listener(members as never, actor));
  }

  /**
   * Call it in each frame with what the player is doing now, and the pawn answers in this frame. Members that are left out
   * have their initial values. It returns false, and does nothing, while the client is not joined.
   */
  control<I extends Names<G["inputs"]>>(input: I, members: Partial<G["inputs"][I]>): boolean {
    return !this.closed && scoped(() =>
      check(wasm._tp_control(this.handle, put(input), ...packMembers(this.game.inputs.get(input), members)), abi.TP_NOT_CONNECTED));
  }

  /** It returns false while the client is not joined, and above the event's rate. */
  send<E extends Names<G["clientEvents"]>>(event: E, members: Partial<G["clientEvents"][E]> = {}): boolean {
    return !this.closed && scoped(() => check(
      wasm._tp_send_event(this.handle, put(event), ...packMembers(this.game.clientEvents.get(event), members)), abi.TP_NOT_CONNECTED, abi.TP_LIMIT_REACHED));
  }

  /** Asks the server. It rejects with a TidepoolError whose code is such as "refused" or "timed_out". */
  request<R extends Names<G["requests"]>>(name: R, members: Partial<G["requests"][R]["ask"]> = {}, timeout = 10): Promise<G["requests"][R]["reply"]> {
    return new Promise((resolve, reject) => {
      const call = (out: number) => wasm._tp_request(this.handle, put(name), ...packMembers(this.game.clientEvents.get(name), members), timeout, out);
      this.#requests.set(ask("u64", call, itself), { resolve, reject });
    });
  }

  /** Simulates a bad link in both directions: seconds, and a loss from 0 to 1. */
  simulate({ delay = 0, jitter = 0, loss = 0 }): void { check(wasm._tp_client_simulate(this.handle, delay, jitter, loss)); }

  /** Leaves the match. The next poll removes everything, raises "disconnect", and frees the client. */
  close(): void { check(wasm._tp_client_disconnect(this.handle), abi.TP_BAD_HANDLE); }

  /** Call it at the start of each frame, for smooth motion. Listeners are called inside it. */
  poll(): void {
    this.#lastOwnPoll = performance.now();
    this.#poll();
  }

  /** @internal It also finds what this poll has brought, before its event. */
  actorOf(id: bigint): Actor | undefined {
    if (id === 0n || this.#actors.has(id)) return this.#actors.get(id);
    const pool = ask("tp_actor", (out) => wasm._tp_actor_get(this.handle, id, out), (raw) => raw.pool);
    // It may have come with this poll's new manifest.
    if (!this.game.pools.has(pool)) this.#game = undefined;
    return this.#actors.set(id, new Actor(this as never, id, this.game.pools.get(pool)!)).get(id);
  }

  /** @internal For an id that another entity holds. The mirror may have lost what it stands for, or not have it yet. */
  linkedActor(id: bigint): Actor | undefined {
    const isActive = () => scoped(() => {
      const out = pack("tp_actor");
      return check(wasm._tp_actor_get(this.handle, id, out), abi.TP_STALE_ID) && peek("tp_actor", out).active !== 0;
    });
    return this.#actors.get(id) ?? (id !== 0n && isActive() ? this.actorOf(id) : undefined);
  }

  /** @internal */
  linkedPlayer(id: bigint): Player | undefined {
    const isPresent = () => askIds((ids, count) => wasm._tp_players(this.handle, ids, count)).includes(id);
    return this.#players.get(id) ?? (id !== 0n && isPresent() ? this.#playerOf(id) : undefined);
  }

  #playerOf(id: bigint): Player | undefined {
    if (id !== 0n && !this.#players.has(id)) this.#players.set(id, new Player(this as never, id, this.game.player));
    return this.#players.get(id);
  }

  /** Once the client is closed, the status and the meshes are empty, so that a draw loop can go on. */
  #status<T>(use: (raw: abi.tp_client_status) => T): T {
    return ask("tp_client_status", (out) => (this.closed ? abi.TP_OK : wasm._tp_client_get_status(this.handle, out)), use);
  }

  #mesh(call: (out: number) => number): LevelMesh {
    return ask("tp_mesh", (out) => (this.closed ? abi.TP_OK : call(out)), (raw) => ({
      vertices: new Float32Array(bytesAt(raw.vertices, 12 * raw.vertex_count).buffer),
      corners: new Uint32Array(bytesAt(raw.corners, 12 * raw.triangle_count).buffer),
    }));
  }

  #pollIfIdle(): void {
    if (performance.now() - this.#lastOwnPoll > IDLE_MS) this.#poll();
  }

  #poll(): void {
    if (this.closed || this.#polling) return;
    this.#polling = true;
    const { errors } = this.#listeners, gone: Entity[] = [];
    const attempt = (work: () => void) => {
      try {
        work();
      } catch (error) {
        errors.push(error);
      }
    };
    scoped(() => {
      const count = room(4), event = pack("tp_event");
      attempt(() => check(wasm._tp_client_poll(this.handle, performance.now() / 1000, count)));
      for (let index = 0; index < peek("u32", count); ++index)
        attempt(() => check(wasm._tp_event_get(this.handle, index, event)) && this.#take(peek("tp_event", event), index, gone));
    });
    for (const entity of gone) {
      if (!entity.active) (entity instanceof Actor ? this.#actors : this.#players).delete(entity.id);
    }
    this.#polling = false;
    if (this.state === "disconnected") attempt(() => this.#free());
    if (errors.length > 0) throw errors.splice(0)[0];
  }

  #take(event: abi.tp_event, index: number, gone: Entity[]): void {
    const emit = this.#listeners.emit.bind(this.#listeners);
    const entity = () => this.actorOf(event.actor) ?? this.#playerOf(event.player) ?? (this.world as Entity);
    const members = (name: string) => decodeAll(this.game.serverEvents.get(name)!, (member, out) => wasm._tp_event_member(this.handle, index, member, out));
    const { kind } = event;
    switch (kind) {
      case abi.TP_EVENT_JOINED: return this.#admit();
      case abi.TP_EVENT_MANIFEST: return (this.#game = undefined);
      case abi.TP_EVENT_MATCH: return emit("match", () => [this.match]);
      case abi.TP_EVENT_LINK_LOST: return emit("linkLost", () => []);
      case abi.TP_EVENT_RESUMED: return emit("resumed", () => []);
      case abi.TP_EVENT_SOUGHT: return emit("sought", () => []);
      case abi.TP_EVENT_DISCONNECTED:
        return emit("disconnect", () => [this.#status((raw) =>
          new Disconnect(textAt(wasm._tp_reason_name(raw.reason)), raw.message, raw.transfer_address, raw.transfer_token))]);
      case abi.TP_EVENT_ACTIVATE: case abi.TP_EVENT_PLAYER_JOIN: {
        const came = Object.assign(entity(), { active: true });
        return came instanceof Actor ? emit("activate", () => [came]) : emit("playerJoin", () => [came as Player]);
      }
      case abi.TP_EVENT_REMOVE: case abi.TP_EVENT_PLAYER_LEAVE: {
        const went = Object.assign(entity(), { active: false });
        gone.push(went);
        return went instanceof Actor ? emit("remove", () => [went, textAt(wasm._tp_cause_name(event.cause))]) : emit("playerLeave", () => [went as Player]);
      }
      case abi.TP_EVENT_CHANGE:
        return emit("change", () => {
          const holder = entity(), { name } = event, field = holder.info.fields.get(name);
          return [holder, name, decode(field, event.now), decode(field, event.was)];
        });
      case abi.TP_EVENT_ITEMS_ADDED: case abi.TP_EVENT_ITEMS_CHANGED: case abi.TP_EVENT_ITEMS_REMOVED:
        if (event.name === "$parts") return;
        return emit("items", () => [entity(), event.name, ITEM_CHANGES[kind], entity().readItems(event.name, idsAt(event.items, event.item_count)) as never]);
      case abi.TP_EVENT_GAME_EVENT:
        if (this.game.serverEvents.get(event.name)!.fields.has(REQUEST_ID)) return;
        return emit("event", () => [event.name, members(event.name), this.#actors.get(event.actor)]);
      case abi.TP_EVENT_ANSWER: {
        const { resolve, reject } = this.#requests.get(event.request)!;
        this.#requests.delete(event.request);
        return event.result === abi.TP_OK ? resolve(members(`${event.name}.reply`)) : reject(errorOf(event.result, event.error));
      }
    }
  }

  #free(): void {
    clearInterval(this.#timer);
    this.#finalStats = this.stats;
    const result = wasm._tp_client_destroy(this.handle);
    this.closed = true;
    this.#owners.forEach(release);
    for (const { reject } of this.#requests.values()) reject(errorOf(abi.TP_NOT_CONNECTED, "the connection has ended"));
    check(result);
  }
}
