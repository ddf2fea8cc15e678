// The client's end of the WebSocket transport. docs/transport.md has the format.
import * as abi from "./abi.g.js";
import { bytesAt, callback, pack, poke, wasm } from "./native.js";

const CONTROL = 0, STATE = 1, KEEP_ALIVE = 2, HEADER_BYTES = 3;
const ACK_DELAY_MS = 50, KEEP_ALIVE_MS = 250, NORMAL_CLOSE = 1000;
/** Beyond this many unsent bytes an input is dropped, as UDP would drop it. */
const MOST_BUFFERED = 4096;
/** A longer pause between polls is the page's own, and says nothing of the link. */
const MOST_COUNTED_PAUSE_MS = 250;

class Connection {
  /** Each is a packet's kind, or a message. */
  readonly inbox: (number | Uint8Array)[] = [];
  silentMs = 0;
  private read = 0;
  private owesAck = false;
  private lastSent = 0;
  private lastPoll = performance.now();

  constructor(readonly socket: WebSocket, onNews: () => void) {
    const take = (news: number | Uint8Array) => {
      this.inbox.push(news);
      onNews();
    };
    socket.binaryType = "arraybuffer";
    socket.onopen = () => take(abi.TP_PACKET_OPENED);
    socket.onmessage = ({ data }) => take(new Uint8Array(data));
    socket.onclose = ({ code }) => take(code === NORMAL_CLOSE ? abi.TP_PACKET_CLOSED : abi.TP_PACKET_LOST);
    socket.onerror = () => take(abi.TP_PACKET_LOST);
  }

  /** Returns a packet's kind, and its bytes. */
  receive(): [number, Uint8Array?] {
    const now = performance.now();
    this.silentMs += Math.min(now - this.lastPoll, MOST_COUNTED_PAUSE_MS);
    this.lastPoll = now;
    for (let news; (news = this.inbox.shift()) !== undefined;) {
      this.silentMs = 0;
      if (typeof news === "number") return [news];
      if (news[0] === KEEP_ALIVE) continue;
      ++this.read;
      this.owesAck = true;
      return [news[0] === CONTROL ? abi.TP_PACKET_RELIABLE : abi.TP_PACKET_UNRELIABLE, news.subarray(HEADER_BYTES)];
    }
    return [abi.TP_PACKET_NONE];
  }

  send(kind: number, bytes: Uint8Array): void {
    if (this.socket.readyState !== this.socket.OPEN || (kind !== CONTROL && this.socket.bufferedAmount > MOST_BUFFERED)) return;
    const message = new Uint8Array(HEADER_BYTES + bytes.length);
    message.set([kind, this.read & 0xff, (this.read >> 8) & 0xff]);
    message.set(bytes, HEADER_BYTES);
    this.socket.send(message);
    this.owesAck = false;
    this.lastSent = performance.now();
  }

  flush(): void {
    if (performance.now() - this.lastSent >= (this.owesAck ? ACK_DELAY_MS : KEEP_ALIVE_MS)) this.send(KEEP_ALIVE, new Uint8Array());
  }

  close(): void {
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.onerror = () => {};
    this.socket.close(NORMAL_CLOSE);
  }
}

export class Dialer {
  readonly connections = new Map<bigint, Connection>();
  dials = 0n;

  /** `onNews` is called when anything has come. */
  constructor(readonly open: () => WebSocket, readonly onNews: () => void) {}
}

/** Holds the last packet, which the module reads after `receive` has returned. */
let packetRoom = { at: 0, size: 0 };

const functions = {
  dial: callback("tp_transport_dial", (dialer: Dialer) => {
    dialer.connections.set(++dialer.dials, new Connection(dialer.open(), dialer.onNews));
    return dialer.dials;
  }),
  receive: callback("tp_transport_receive", (dialer: Dialer, id, packet) => {
    const [kind, bytes = new Uint8Array()] = dialer.connections.get(id)!.receive();
    if (bytes.length > packetRoom.size) {
      wasm._free(packetRoom.at);
      packetRoom = { at: wasm._malloc(bytes.length), size: bytes.length };
    }
    wasm.HEAPU8.set(bytes, packetRoom.at);
    poke("tp_packet", packet, { kind, bytes: packetRoom.at, length: bytes.length });
  }),
  send: callback("tp_transport_send", (dialer: Dialer, id, reliable, bytes, length) =>
    dialer.connections.get(id)!.send(reliable ? CONTROL : STATE, bytesAt(bytes, length))),
  flush: callback("tp_transport_flush", (dialer: Dialer, id) => dialer.connections.get(id)!.flush()),
  silence: callback("tp_transport_silence", (dialer: Dialer, id) => dialer.connections.get(id)!.silentMs / 1000),
  close: callback("tp_transport_close", (dialer: Dialer, id) => {
    dialer.connections.get(id)!.close();
    dialer.connections.delete(id);
  }),
};

/** `user` stands for a Dialer. The table lasts until the scope ends. */
export function packTransport(user: number): number {
  return pack("tp_transport", { user, max_datagram: 1172, ...Object.fromEntries(Object.entries(functions).map(([name, pointer]) => [name, pointer()])) });
}
