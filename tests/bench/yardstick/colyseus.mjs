// Peer: @colyseus/schema at its best (quantised fields, pooled instances, one shared encode where all see all).
// Working out who sees what, and checking its output, are not charged to it.
// Usage: node colyseus.mjs TRACE [MEASURED_TICKS]
import console from "node:console";
import { readFileSync } from "node:fs";
import process from "node:process";
import { createPool, Decoder, Encoder, schema, StateView, t } from "@colyseus/schema";

const [END_TICK, ACTIVATE, , HEALTH, DEACTIVATE] = [0, 1, 2, 3, 4];
const file = readFileSync(process.argv[2]);
const ints = new Uint32Array(file.buffer, file.byteOffset, file.length / 4);
const floats = new Float32Array(file.buffer, file.byteOffset, file.length / 4);
const [, , allTicks, warmup, clients, idCount] = ints;
const radius = floats[7];
if (floats[6] > 640) throw new Error("positions must lie within 640 m");
const ticks = Math.min(allTicks, warmup + Number(process.argv[3] ?? Infinity));

const metres = () => t.quantized({ min: -640, max: 640 });
const Actor = schema(
  { kind: t.uint8(), x: metres(), y: metres(), z: metres(), yaw: t.angle({ bits: 8 }), health: t.uint8() },
  "Actor",
);
const State = schema({ actors: radius > 0 ? t.map(Actor).view() : t.map(Actor) }, "State");

/** @typedef {InstanceType<typeof Actor>} ActorState */
/** @typedef {{ enter: number[], leave: number[] }} ViewChange */

Encoder.BUFFER_SIZE = 16 << 20;
const state = new State();
const encoder = new Encoder(state);
const buffer = new Uint8Array(96 << 20);
const pool = createPool(Actor, { preallocate: 4096 });
/** By id. Only those of live actors are read. @type {ActorState[]} */
const actors = new Array(idCount).fill(null);
/** Where each live actor's latest record is, as an index into `ints`. @type {Map<number, number>} */
const truth = new Map();
/** @type {{ view: StateView, ids: Set<number> }[]} */
const views = Array.from({ length: radius > 0 ? clients : 0 }, () => ({ view: new StateView(), ids: new Set() }));
const mirror = new Decoder(new State());

const cpu = () => { const { user, system } = process.cpuUsage(); return user + system; };

/** @param {number} id */
function recordOf(id) {
  const at = truth.get(id);
  if (at === undefined) throw new Error(`the trace has no live actor ${id}`);
  return at;
}

/**
 * @param {number} at
 * @param {ActorState[]} released
 */
function apply(at, released) {
  const op = ints[at], id = ints[at + 1];
  if (op === DEACTIVATE) {
    state.actors.delete(id.toString(36));
    released.push(actors[id]);
    return;
  }
  const actor = op === ACTIVATE ? (actors[id] = pool.acquire()) : actors[id];
  if (op !== HEALTH) {
    actor.x = floats[at + 3];
    actor.y = floats[at + 4];
    actor.z = floats[at + 5];
    actor.yaw = floats[at + 6];
  }
  if (op === HEALTH || op === ACTIVATE) actor.health = ints[at + 7];
  if (op === ACTIVATE) {
    actor.kind = ints[at + 2];
    state.actors.set(id.toString(36), actor);
  }
}

/** @returns {ViewChange[]} */
function visibilityChanges() {
  const cellOf = (/** @type {number} */ position) => Math.floor(position / radius);
  /** @type {Map<number, number[]>} */
  const cells = new Map();
  for (const at of views.length ? truth.values() : []) {
    const key = cellOf(floats[at + 3]) * 4096 + cellOf(floats[at + 4]);
    if (!cells.has(key)) cells.set(key, []);
    cells.get(key)?.push(at);
  }
  return views.map((entry, client) => {
    const x = floats[recordOf(client) + 3], y = floats[recordOf(client) + 4];
    /** @type {Set<number>} */
    const ids = new Set();
    for (const dx of [-1, 0, 1]) for (const dy of [-1, 0, 1])
      for (const at of cells.get((cellOf(x) + dx) * 4096 + cellOf(y) + dy) ?? [])
        if ((floats[at + 3] - x) ** 2 + (floats[at + 4] - y) ** 2 <= radius ** 2) ids.add(ints[at + 1]);
    const change = {
      enter: [...ids].filter((id) => !entry.ids.has(id)),
      leave: [...entry.ids].filter((id) => !ids.has(id) && truth.has(id)),
    };
    entry.ids = ids;
    return change;
  });
}

/**
 * @param {ViewChange[]} changes
 * @returns {Uint8Array[]} A patch for each client.
 */
function encode(changes) {
  const cursor = { offset: 0 };
  const shared = encoder.encode(cursor, undefined, buffer);
  if (radius === 0) return Array(clients).fill(shared);
  const sharedEnd = cursor.offset;
  return views.map(({ view }, client) => {
    for (const id of changes[client].enter) view.add(actors[id]);
    for (const id of changes[client].leave) view.remove(actors[id]);
    return encoder.encodeView(view, sharedEnd, cursor, buffer);
  });
}

function* eachTick() {
  truth.clear();
  for (let tick = 0, first = 8, end = 8; tick < ticks; tick++, first = end += 8) {
    for (; ints[end] !== END_TICK; end += 8) {
      if (ints[end] === DEACTIVATE) truth.delete(ints[end + 1]);
      else truth.set(ints[end + 1], end);
    }
    yield { tick, first, end };
  }
}

/** @param {number[]} expected */
function mirrorError(expected) {
  const held = mirror.state.actors.size;
  if (held !== expected.length) throw new Error(`mirror holds ${held} of ${expected.length} actors`);
  return expected.reduce((worst, id) => {
    const seen = mirror.state.actors.get(id.toString(36)), at = recordOf(id);
    if (!seen) throw new Error(`mirror lacks actor ${id}`);
    return Math.max(worst, ...[seen.x, seen.y, seen.z].map((value, axis) => Math.abs(value - floats[at + 3 + axis])));
  }, 0);
}

const plan = Array.from(eachTick(), (span) => ({
  ...span,
  changes: visibilityChanges(),
  expected: [...(views[0]?.ids ?? truth.keys())],
  patch: new Uint8Array(),
}));
globalThis.gc?.();

let spent = 0, bytes = 0, worst = 0;
for (const step of plan) {
  const start = cpu();
  /** @type {ActorState[]} */
  const released = [];
  for (let at = step.first; at < step.end; at += 8) apply(at, released);
  const patches = encode(step.changes);
  encoder.discardChanges();
  for (const actor of released) pool.release(actor);
  if (step.tick >= warmup) {
    spent += cpu() - start;
    bytes += patches.reduce((sum, patch) => sum + patch.length, 0);
  }
  step.patch = patches[0].slice();
}

for (const { tick } of eachTick()) {
  mirror.decode(plan[tick].patch);
  worst = Math.max(worst, mirrorError(plan[tick].expected));
}
/** @type {(value: number, digits: number) => number} */
const round = (value, digits) => Number(value.toFixed(digits));
console.log(JSON.stringify({
  system: "colyseus",
  server_cpu_us_per_tick: round(spent / (ticks - warmup), 1),
  bytes_per_client_tick: round(bytes / (ticks - warmup) / clients, 1),
  max_error_m: round(worst, 4),
}));
