// The WebAssembly module, and how values, errors and callbacks cross into it.
import { readWasmFile } from "#wasm-file";
import * as abi from "./abi.g.js";
import instantiate, { type Wasm } from "./wasm.js";

export class TidepoolError extends Error {
  override name = "TidepoolError";

  /** `code` is such as "invalid_argument", "stale_id", "refused", "timed_out" or "not_connected". */
  constructor(readonly code: string, message: string) {
    super(message);
  }
}

const CODES: Record<number, string> = {
  [abi.TP_INVALID_ARGUMENT]: "invalid_argument",
  [abi.TP_BAD_FILE]: "bad_file",
  [abi.TP_BAD_DECLARATION]: "bad_declaration",
  [abi.TP_UNKNOWN_POOL]: "unknown_pool",
  [abi.TP_POOL_FULL]: "pool_full",
  [abi.TP_STALE_ID]: "stale_id",
  [abi.TP_LIMIT_REACHED]: "limit_reached",
  [abi.TP_NOT_CONNECTED]: "not_connected",
  [abi.TP_NETWORK]: "network",
  [abi.TP_REFUSED]: "refused",
  [abi.TP_TIMED_OUT]: "timed_out",
  [abi.TP_BAD_HANDLE]: "not_connected",
  [abi.TP_BUSY]: "busy",
};

export const errorOf = (result: number, message: string): TidepoolError => new TidepoolError(CODES[result] ?? "internal", message);

/** Every client of a page shares it. It is there once `load` has resolved. */
export let wasm: Wasm;
let loading: Promise<void> | undefined;

export function load(): Promise<void> {
  const getRandomValue = () => crypto.getRandomValues(new Uint32Array(1))[0];
  return (loading ??= readWasmFile().then((wasmBinary) => instantiate({ getRandomValue, wasmBinary })).then(
    (module) => void (wasm = module),
    (error) => {
      // The download may work the next time.
      loading = undefined;
      throw error;
    },
  ));
}

// ---- Memory ----

const encoder = new TextEncoder(), decoder = new TextDecoder("utf-8", { ignoreBOM: true });
let view: DataView = new DataView(new ArrayBuffer(0));

/** The memory moves when it grows, so ask again after each call. */
export function memory(): DataView {
  if (view.buffer !== wasm.HEAPU8.buffer) view = new DataView(wasm.HEAPU8.buffer);
  return view;
}

export const bytesAt = (pointer: number, length: number): Uint8Array<ArrayBuffer> => wasm.HEAPU8.slice(pointer, pointer + length);
export const decodeText = (bytes: Uint8Array): string => decoder.decode(bytes);
export const encodeText = (text: string): Uint8Array => encoder.encode(text);

export function textAt(pointer: number): string {
  const heap = wasm.HEAPU8;
  return pointer && heap[pointer] ? decodeText(heap.subarray(pointer, heap.indexOf(0, pointer))) : "";
}

const borrowed: number[] = [];

/** Frees what `work` has taken with `room`, `put` and `pack`. */
export function scoped<T>(work: () => T): T {
  const before = borrowed.length;
  try {
    return work();
  } finally {
    while (borrowed.length > before) wasm._free(borrowed.pop()!);
  }
}

export function room(size: number): number {
  const pointer = wasm._malloc(size);
  if (!pointer) throw new TidepoolError("internal", "the module has no memory left");
  borrowed.push(pointer);
  wasm.HEAPU8.fill(0, pointer, pointer + size);
  return pointer;
}

/** Copies text or bytes, with a zero after them. Nothing gives null. */
export function put(data: string | Uint8Array | undefined): number {
  if (data === undefined) return 0;
  const bytes = typeof data === "string" ? encodeText(data) : data;
  const pointer = room(bytes.length + 1);
  wasm.HEAPU8.set(bytes, pointer);
  return pointer;
}

// ---- Structs ----

export type Struct = keyof abi.Structs;
export interface Kinds extends abi.Structs { i32: number; u32: number; i64: number; u64: bigint; f32: number; f64: number; text: string }
export type Some<T> = { [K in keyof T]?: T[K] extends unknown[] ? T[K] : T[K] extends object ? Some<T[K]> : T[K] };

/** Each member is read when it is used, so the result lasts only as long as that memory stays as it is. */
export function peek<K extends keyof Kinds>(kind: K, at: number): Kinds[K];
export function peek(kind: keyof Kinds, at: number): unknown {
  switch (kind) {
    case "i32": return memory().getInt32(at, true);
    case "u32": return memory().getUint32(at, true);
    case "i64": return Number(memory().getBigInt64(at, true));
    case "u64": return memory().getBigUint64(at, true);
    case "f32": return memory().getFloat32(at, true);
    case "f64": return memory().getFloat64(at, true);
    case "text": return textAt(memory().getUint32(at, true));
    case "tp_vec3": return { x: peek("f32", at), y: peek("f32", at + 4), z: peek("f32", at + 8) };
    case "tp_quat": return { ...peek("tp_vec3", at), w: peek("f32", at + 12) };
    case "tp_transform": return { position: peek("tp_vec3", at), rotation: peek("tp_quat", at + 12), scale: peek("tp_vec3", at + 28) };
    default: return new (readers[kind] ??= readerOf(kind))(at);
  }
}

const readers: { [K in Struct]?: new (at: number) => object } = {};

function readerOf(struct: Struct): new (at: number) => object {
  class Reader {
    constructor(readonly at: number) {}
  }
  for (const [name, offset, kind, length] of abi.layouts[struct].members) {
    // Only tags are an array, of 64 bits to an element.
    const get = length
      ? function (this: Reader) { return Array.from({ length }, (_, index) => peek(kind, this.at + offset + 8 * index)); }
      : function (this: Reader) { return peek(kind, this.at + offset); };
    Object.defineProperty(Reader.prototype, name, { get });
  }
  return Reader;
}

/** Writes the members that are given. Text lasts until the scope ends. */
export function poke<K extends keyof Kinds>(kind: K, at: number, value: Some<Kinds>[K]): void {
  write(kind, at, value as never);
}

function write(kind: keyof Kinds, at: number, value: never): void {
  if (value === undefined) return;
  switch (kind) {
    case "i32": case "u32": return memory().setInt32(at, value, true);
    case "i64": case "u64": return memory().setBigInt64(at, BigInt(value), true);
    case "f32": return memory().setFloat32(at, value, true);
    case "f64": return memory().setFloat64(at, value, true);
    case "text": return poke("u32", at, put(value));
  }
  for (const [name, offset, member, length] of abi.layouts[kind].members) {
    for (let index = 0; index < length; ++index) write(member, at + offset + 8 * index, value[name]?.[index]);
    if (!length) write(member, at + offset, value[name]);
  }
}

/** Makes a struct that lasts until the scope ends. It has its `size`, and is zero where nothing is given. */
export function pack<K extends Struct>(struct: K, members: Some<abi.Structs[K]> = {}): number {
  const { size } = abi.layouts[struct], at = room(size);
  poke<Struct>(struct, at, { size, ...members });
  return at;
}

// ---- Calls and callbacks ----

let thrown: unknown[] = [], callbacksUnderWay = 0;

/** Throws unless the call has succeeded. With `harmless` errors, it returns false for those. */
export function check(result: number, ...harmless: number[]): boolean {
  if (thrown.length > 0 && callbacksUnderWay === 0) {
    const [first] = thrown;
    thrown = [];
    throw first;
  }
  if (result === abi.TP_OK || harmless.includes(result)) return result === abi.TP_OK;
  throw errorOf(result, textAt(wasm._tp_last_error()));
}

/** Makes a call that has one output, and returns what `use` makes of that. */
export function ask<K extends keyof Kinds, T>(kind: K, call: (out: number) => number, use: (value: Kinds[K]) => T): T {
  return scoped(() => {
    const out = kind in abi.layouts ? pack(kind as Struct) : room(8);
    check(call(out));
    return use(peek(kind, out));
  });
}

export const itself = <T>(value: T): T => value;

const owners = new Map<number, unknown>();
let lastOwner = 0;

/** Returns the `user` pointer by which callbacks find it, until `release`. */
export function own(owner: unknown): number {
  owners.set(++lastOwner, owner);
  return lastOwner;
}

export const release = (user: number): void => void owners.delete(user);

type After<F> = F extends (user: number, ...rest: infer Rest) => unknown ? Rest : never;

/**
 * Returns what gives a function's pointer, once the module is there. No exception may cross the module, so the first is
 * kept, and is thrown when the game's outermost call returns.
 */
export function callback<K extends keyof abi.Callbacks>(
  type: K, work: (owner: never, ...rest: After<abi.Callbacks[K]>) => ReturnType<abi.Callbacks[K]>,
): () => number {
  const guarded = (user: number, ...rest: After<abi.Callbacks[K]>) => {
    ++callbacksUnderWay;
    try {
      return work(owners.get(user) as never, ...rest);
    } catch (error) {
      thrown.push(error);
      return abi.signatures[type][0] === "j" ? 0n : 0;
    } finally {
      --callbacksUnderWay;
    }
  };
  let pointer = 0;
  return () => (pointer ||= wasm.addFunction(guarded as () => unknown, abi.signatures[type]));
}
