// The game as its server describes it, and the conversion of values by their declared types.
import * as abi from "./abi.g.js";
import { TidepoolError, ask, bytesAt, decodeText, encodeText, itself, pack, peek, poke, put, room, wasm, type Some } from "./native.js";
import type { Value, Values, Vec3 } from "./types.js";

const FIELD_TYPES = ["bool", "int", "id", "float", "angle", "vector", "enum", "tags", "string", "bytes", "timestamp", "actor", "player"] as const;
const KINDS = ["actor", "ai", "effect", "part"] as const;
/** The first member of each of a request's events. */
export const REQUEST_ID = "request.id";

export interface FieldInfo {
  name: string;
  type: (typeof FIELD_TYPES)[number];
  min: number;
  max: number;
  initial: Value;
  /** An enum's values, or all of the game's tags. */
  values: string[];
}

/** An input, an event, or a list's item. */
export interface RecordInfo { name: string; fields: Map<string, FieldInfo> }

/** A pool or a part class. The world and the players are described alike. */
export interface PoolInfo extends RecordInfo {
  kind: (typeof KINDS)[number];
  asset: string;
  /** Of its shape, which is an upright capsule about the actor's position. The radius is zero if it has none. */
  radius: number;
  height: number;
  lifespan: number;
  lists: Map<string, RecordInfo>;
}

export interface StepInfo { name: string; input: string; settings: Map<string, string | number> }

export class Game {
  readonly name: string;
  readonly tickRate: number;
  readonly bounds: { min: Vec3; max: Vec3 };
  /** An actor whose field of this name is zero is dead. It may be empty. */
  readonly aliveField: string;
  readonly pools = new Map<string, PoolInfo>();
  readonly parts = new Map<string, PoolInfo>();
  readonly inputs = new Map<string, RecordInfo>();
  readonly serverEvents = new Map<string, RecordInfo>();
  readonly clientEvents = new Map<string, RecordInfo>();
  readonly steps = new Map<string, StepInfo>();
  readonly tags: string[] = [];
  readonly world: PoolInfo;
  readonly player: PoolInfo;

  /** @internal */
  constructor(client: bigint, status: abi.tp_client_status) {
    this.name = status.game;
    this.tickRate = status.tick_rate;
    this.bounds = { min: status.bounds_min, max: status.bounds_max };
    this.aliveField = status.alive_field;
    const all: Declared[] = [], count = ask("u32", (out) => wasm._tp_declaration_count(client, out), itself);
    const initials: [FieldInfo, number][] = [];
    const read = <T>(index: number, use: (raw: abi.tp_declaration) => T) =>
      ask("tp_declaration", (out) => wasm._tp_declaration_get(client, index, out), use);
    for (let index = 0; index < count; ++index) {
      read(index, (raw) => {
        all.push(this.add(raw, all[raw.parent]));
        if (raw.declares === abi.TP_DECLARES_FIELD) initials.push([all[index] as FieldInfo, index]);
      });
    }
    // The names of enums and tags come after the fields that use them.
    for (const [field, index] of initials) field.initial = read(index, (raw) => decode(field, raw.initial));
    [this.world, this.player] = ["$world", "$players"].map((name) => this.pools.get(name)!);
    for (const { name } of [this.world, this.player]) this.pools.delete(name);
  }

  private add(raw: abi.tp_declaration, parent: Declared): Declared {
    const { name } = raw;
    const into = <T>(map: Map<string, T>, value: T) => map.set(name, value) && value;
    const record = (): RecordInfo => ({ name, fields: new Map() });
    const pool = (): PoolInfo => ({
      ...record(), kind: KINDS[raw.type], asset: raw.asset, radius: raw.radius, height: raw.height, lifespan: raw.lifespan, lists: new Map(),
    });
    switch (raw.declares) {
      case abi.TP_DECLARES_POOL: return into(this.pools, pool());
      case abi.TP_DECLARES_PART_CLASS: return into(this.parts, pool());
      case abi.TP_DECLARES_LIST: return name === "$parts" ? undefined : into((parent as PoolInfo).lists, record());
      case abi.TP_DECLARES_INPUT: return into(this.inputs, record());
      case abi.TP_DECLARES_SERVER_EVENT: return into(this.serverEvents, record());
      case abi.TP_DECLARES_CLIENT_EVENT: return into(this.clientEvents, record());
      case abi.TP_DECLARES_STEP: return into(this.steps, { name, input: raw.text, settings: new Map() });
      case abi.TP_DECLARES_FIELD: {
        const values = raw.type === abi.TP_TYPE_TAGS ? this.tags : [];
        return into((parent as RecordInfo).fields, { name, type: FIELD_TYPES[raw.type], min: raw.min, max: raw.max, initial: 0, values });
      }
      case abi.TP_DECLARES_ENUM_VALUE: return void (parent as FieldInfo).values.push(name);
      case abi.TP_DECLARES_TAG: return void (raw.parent < 0 && this.tags.push(name));
      case abi.TP_DECLARES_SETTING:
        return void (parent as StepInfo | undefined)?.settings.set(name, raw.type === abi.TP_TYPE_STRING ? raw.text : raw.number);
    }
  }
}

type Declared = RecordInfo | FieldInfo | StepInfo | undefined;

/** @internal */
export const tagNames = (all: string[], words: bigint[]): string[] =>
  all.filter((_, index) => (words[index >> 6] >> BigInt(index & 63)) & 1n);

/** @internal A built-in field, such as `$name`, has no declaration. */
export function decode(field: FieldInfo | undefined, raw: abi.tp_value): Value {
  switch (raw.holds) {
    case abi.TP_ID: return raw.id;
    case abi.TP_REAL: return raw.real;
    case abi.TP_VECTOR: return raw.vector;
    case abi.TP_TAGS: return tagNames(field?.values ?? [], raw.tags);
    case abi.TP_TEXT: {
      // Bytes may have zeros, so this reads the pointer, and not the text up to one.
      const bytes = bytesAt(pointerOf(raw), raw.length);
      return field?.type === "bytes" ? bytes : decodeText(bytes);
    }
  }
  if (field?.type === "enum") return field.values[raw.integer];
  return field?.type === "bool" ? raw.integer !== 0 : raw.integer;
}

const TEXT_OFFSET = abi.layouts.tp_value.members.find(([name]) => name === "text")![1];
const pointerOf = (raw: abi.tp_value) => peek("u32", (raw as unknown as { at: number }).at + TEXT_OFFSET);

/** @internal Reads each of the record's members with `call`. */
export function decodeAll(record: RecordInfo, call: (name: number, out: number) => number): Values {
  const fields = [...record.fields.values()].filter(({ name }) => name !== REQUEST_ID);
  return Object.fromEntries(fields.map((field) => [field.name, ask("tp_value", (out) => call(put(field.name), out), (raw) => decode(field, raw))]));
}

function encode(field: FieldInfo | undefined, value: Value): Some<abi.tp_value> {
  if (typeof value === "bigint") return { holds: abi.TP_ID, id: value };
  if (typeof value === "boolean") return { holds: abi.TP_INTEGER, integer: Number(value) };
  if (typeof value === "number") {
    const whole = field?.type !== "float" && field?.type !== "angle" && Number.isSafeInteger(value);
    return whole ? { holds: abi.TP_INTEGER, integer: value } : { holds: abi.TP_REAL, real: value };
  }
  if (typeof value === "string" || value instanceof Uint8Array) {
    const bytes = typeof value === "string" ? encodeText(value) : value;
    // `put` takes bytes as well as text.
    return { holds: abi.TP_TEXT, text: bytes as unknown as string, length: bytes.length };
  }
  if (!Array.isArray(value)) return typeof value?.x === "number" ? { holds: abi.TP_VECTOR, vector: { x: value.x, y: value.y, z: value.z } } : {};
  const tags = [0n, 0n, 0n, 0n];
  for (const name of field?.type === "tags" ? value : []) {
    const index = field!.values.indexOf(name);
    if (index < 0) throw new TidepoolError("invalid_argument", `the game has no tag "${name}"`);
    tags[index >> 6] |= 1n << BigInt(index & 63);
  }
  return { holds: abi.TP_TAGS, tags };
}

/** @internal Each lasts until the scope ends. The library rejects a wrong name or type. */
export const packValue = (field: FieldInfo | undefined, value: Value): number => pack("tp_value", encode(field, value));

/** @internal Returns the array's pointer, and its length. */
export function packMembers(record: RecordInfo | undefined, members: object): [number, number] {
  const given = Object.entries(members).filter(([, value]) => value !== undefined), { size } = abi.layouts.tp_member;
  const first = room(size * given.length + 1);
  given.forEach(([name, value], index) => poke("tp_member", first + size * index, { name, value: encode(record?.fields.get(name), value) }));
  return [first, given.length];
}
