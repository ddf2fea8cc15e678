// How to connect.
import type * as abi from "./abi.g.js";
import { bytesAt, callback, put, type Some } from "./native.js";
import type { StepFunction } from "./step.js";

/** Times are in seconds. */
export interface ReplayOptions {
  /** False has events raised as they arrive, and not when they are due to be drawn. That suits a bot. */
  onRenderTime?: boolean;
  /** The game calls `levelLoaded` after each new level. */
  loadsLevels?: boolean;
  /** The interpolation delay follows the link, between these. */
  minDelay?: number;
  maxDelay?: number;
}

export interface ConnectOptions extends ReplayOptions {
  /** The server's `--web` address, such as "ws://127.0.0.1:7778" or "wss://play.example.com". */
  url: string | URL;
  /** The player's, in at most 63 bytes of UTF-8. */
  name?: string;
  /** For a server that has a key. */
  token?: string | null;
  /** A random secret of 16 to 64 bytes. Keep it in sessionStorage, and a page that is refreshed gets its player back. */
  rejoinKey?: string | null;
  /** The match to join, on a server that hosts many and has no key. */
  match?: string;
  /** From tidepool-ctl public-key: talk to no server that lacks that key. */
  serverKey?: string;
  /** It must be the server's, if the server has one. */
  build?: string;
  /** For the game's admission rule: at most 4096 bytes. */
  payload?: Uint8Array;
  predict?: boolean;
  /** The functions of the game's own predicted steps, by their names. A client predicts only if it has all of them. */
  steps?: Record<string, StepFunction>;
  /** How long it tries to resume: by default 30. Time that the page spends frozen counts. */
  timeout?: number;
  /** How long it waits for the server to answer at all: by default 5. */
  connectTimeout?: number;
  /** Gets the bytes of a recording, piece by piece. */
  record?: (bytes: Uint8Array<ArrayBuffer>) => void;
  /** For Node before version 22, which has none of its own: the class from the package "ws". */
  WebSocket?: new (url: string) => object;
}

const recordPointer = callback("tp_client_options_record_sink", (record: NonNullable<ConnectOptions["record"]>, bytes, length) => {
  record(bytesAt(bytes, length));
  return 1;
});

/** To the library, zero is the default and a negative number is zero. */
const time = (seconds?: number) => (seconds === 0 ? -1 : seconds);

/** @internal `keep` gives a callback's `user`. The result lasts until the scope ends. */
export function nativeOptions(options: Partial<ConnectOptions>, keep: (owner: unknown) => number): Some<abi.tp_client_options> {
  return {
    name: options.name, token: options.token ?? undefined, rejoin_key: options.rejoinKey ?? undefined,
    server_key: options.serverKey, build: options.build, match: options.match,
    payload: put(options.payload), payload_size: options.payload?.length,
    timeout: time(options.timeout), connect_timeout: time(options.connectTimeout),
    min_delay: time(options.minDelay), max_delay: time(options.maxDelay),
    on_render_time: Number(options.onRenderTime ?? true), loads_levels: Number(options.loadsLevels ?? false),
    no_prediction: Number(options.predict === false),
    ...(options.record && { record_sink: recordPointer(), record_user: keep(options.record) }),
  };
}
