// In a browser the module fetches its own file, in a way that bundlers know.
export const readWasmFile = async (): Promise<Uint8Array | undefined> => undefined;
