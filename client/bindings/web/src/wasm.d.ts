// What Emscripten makes of the C ABI. The build puts the module itself in dist.
import type { Functions } from "./abi.g.js";

export interface Wasm extends Functions {
  HEAPU8: Uint8Array;
  _malloc(size: number): number;
  _free(pointer: number): void;
  addFunction(callback: (...parameters: never[]) => unknown, signature: string): number;
}

/** `getRandomValue` is libsodium's source of random numbers. */
export default function instantiate(options: { getRandomValue(): number; wasmBinary?: Uint8Array }): Promise<Wasm>;
