// Node cannot fetch a file.
// @ts-expect-error The package has no other use for Node's types.
import { readFile } from "node:fs/promises";

export const readWasmFile = (): Promise<Uint8Array | undefined> => readFile(new URL("tidepool.wasm", import.meta.url));
