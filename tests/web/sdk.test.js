// @tidepool/client in Node, against real servers.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { gzipSync } from "node:zlib";
import WebSocket from "ws";
import { layouts } from "../../client/bindings/web/dist/abi.g.js";
import { Scene, connect, openReplay } from "../../client/bindings/web/dist/index.js";
import { cleanups, folder, freePort, program, root, sleep, startServer, until } from "./rig.js";

const startKit = () => startServer([join(root, "tests/bindings/kit.toml")], "bindings-server");

async function play(server, options = {}) {
  const client = await connect({ url: server.url, WebSocket, ...options });
  cleanups.push(() => client.close());
  await until(() => client.pawn);
  return client;
}

/** Gives an input in each frame, until so many more steps have been predicted. Returns the corrections meanwhile. */
async function steer(client, steps, input) {
  const before = client.stats;
  await until(() => {
    client.poll();
    client.control("move", input(client.stats.predictedSteps));
    return client.stats.predictedSteps >= before.predictedSteps + steps;
  });
  return client.stats.corrections - before.corrections;
}

it("lays structs out as the compiler does", () => {
  const claims = Object.entries(layouts).flatMap(([struct, { size, members }]) =>
    [`sizeof(${struct}) == ${size}`, ...members.map(([name, offset]) => `offsetof(${struct}, ${name}) == ${offset}`)]);
  assert.ok(claims.length > 250);
  execFileSync("emcc", ["-fsyntax-only", "-include", join(root, "client/include/tidepool.h"), "-x", "c", "-"],
    { input: claims.map((claim) => `_Static_assert(${claim}, "");`).join("\n") });
});

it("names a mistake, and can still be read once it has disconnected", async () => {
  const url = `ws://127.0.0.1:${await freePort()}`;
  await assert.rejects(connect({ url, WebSocket, connectTimeout: 1 }), { reason: "unreachable", message: new RegExp(`${url} .*--web-origin`) });
  const client = await play(await startServer(), { token: null, rejoinKey: null });
  assert.throws(() => client.on("disconnected", () => {}), /no event "disconnected", expected one of: .*disconnect,/);
  assert.ok(client.levelMesh().corners.length > 0);
  client.close();
  await until(() => client.state === "disconnected");
  assert.deepEqual([client.levelMesh().corners.length, client.pawn, client.player, client.match.level, client.secondsUntil(1)], [0, undefined, undefined, "", 0]);
  assert.ok(client.stats.bytesReceived > 0);
});

it("does not bring back a player who has left when their pawn is asked for its owner", async () => {
  const server = await startKit(), client = await play(server), other = await play(server), { id } = other.player;
  const pawn = await until(() => client.findPlayer(id)?.pawn);
  assert.equal(pawn.owner.id, id);
  other.close();
  await new Promise((resolve) => client.on("playerLeave", resolve));
  assert.deepEqual([pawn.active, pawn.owner, client.players.length], [false, undefined, 1]);
});

it("gets every type back from a request", async () => {
  const client = await play(await startKit(), { name: "Zoë" }), heard = [];
  assert.deepEqual({ ...client.world.fields }, { weather: "heavy rain", wind: { x: 1, y: 2, z: 3 }, secret: 0 });
  client.on("change", (_, ...change) => heard.push(change));
  client.on("items", (_, list, how, items) => heard.push([list, how, ...items.values()]));
  client.onEvent("noted", (members) => heard.push(members));
  const asked = {
    flag: true, big: 8e9, id: 2n ** 64n - 1n, real: 0.5, place: { x: 1, y: 2, z: 3 }, mood: "angry", tags: ["Mood.Calm", "Size.Big"],
    text: "\ufeff体", bytes: Uint8Array.of(0, 255, 1), actor: client.pawn.id, player: client.player.id,
  };
  assert.deepEqual(await client.request("echo", asked), asked);
  await assert.rejects(client.request("echo", { text: "no" }), { code: "refused", message: "not today" });
  await until(() => heard.length === 3);
  assert.deepEqual(new Set(heard), new Set([["weather", "clear", "heavy rain"], ["notes", "added", { text: asked.text, big: 8e9 }], { mood: "angry" }]));
  assert.equal(client.player.name, "Zoë");
  assert.throws(() => client.control("move", { dahs: true }), /did you mean "dash"/);
  assert.throws(() => client.control("move", { x: NaN }), { code: "invalid_argument" });

  const ended = new Promise((resolve) => client.on("disconnect", resolve)), { pawn } = client;
  client.send("travel", { address: "127.0.0.1:9" });
  assert.equal((await ended).address, "127.0.0.1:9");
  assert.deepEqual([client.state, pawn.active, client.control("move", {})], ["disconnected", false, false]);
});

it("predicts a step that is written in JavaScript, and pools its objects", async () => {
  const movement = (pawn, { x, dash }) => {
    pawn.walk(x, 0, false, { speed: 4 });
    if (!dash || pawn.get("stamina") === 0) return;
    pawn.set("stamina", pawn.get("stamina") - 1);
    pawn.activate("Dust", pawn.position);
    pawn.moveBy({ x: 0, y: 2, z: 0 });
  };
  const client = await play(await startKit(), { steps: { movement } }), bound = [];
  const scene = new Scene(client, {
    create: ({ name }) => ({ name }), show() {}, hide() {}, place: (object, world) => Object.assign(object, world), bind: ({ name }) => bound.push(name),
  }, { yUp: true });
  await steer(client, 30, () => ({}));
  assert.equal(await steer(client, 45, () => (scene.update(), { x: -1, dash: true })), 0);
  assert.deepEqual([Math.round(scene.objectOf(client.pawn).position.x), bound.sort()], [-6, ["Dust", "Dust", "Dust", "Mover", "Runner"]]);
  scene.dispose();
});

it("walks, jumps and shoots on an open floor with no correction", async (test) => {
  const client = await play(await startServer(["floor.toml"]));
  const input = (step) => ({ x: Math.cos(step / 9), y: Math.sin(step / 13), aim: Math.sin(step), jump: step % 50 < 3, fire: step % 20 < 9 });
  await steer(client, 45, input);
  const corrections = await steer(client, 600, input);
  test.diagnostic(`${corrections} corrections in 600 steps`);
  assert.equal(corrections, 0);
});

it("says why it cannot join", async () => {
  const server = await startServer();
  await assert.rejects(connect({ url: server.url, WebSocket, serverKey: "0".repeat(64) }), { reason: "wrong_server" });
  await assert.rejects(connect({ url: "not a URL", WebSocket }), SyntaxError);
  server.child.kill();
  await server.ended;
  await assert.rejects(connect({ url: server.url, WebSocket }), { reason: "unreachable" });
});

it("is under 500 KB compressed", (test) => {
  const dist = join(root, "client/bindings/web/dist");
  const { length } = gzipSync(Buffer.concat(readdirSync(dist).filter((name) => /\.(js|wasm)$/.test(name)).map((name) => readFileSync(join(dist, name)))), { level: 9 });
  test.diagnostic(`${length} bytes with gzip`);
  assert.ok(length < 500_000);
});

it("decodes the benchmark's arena", async (test) => {
  const trace = join(folder, "arena.trace"), recording = join(folder, "arena.tprec");
  execFileSync(program("make-trace"), ["arena", trace]);
  const native = JSON.parse(execFileSync(program("bench"), [trace, "--record", recording])).client_cpu_us_per_tick;
  const client = await openReplay(readFileSync(recording), { onRenderTime: false }), { replay } = client;
  cleanups.push(() => client.close());
  let events = 0;
  for (const name of ["activate", "remove", "change"]) client.on(name, () => ++events);
  const step = () => (replay.step(), client.poll());
  while (replay.position < 3) step();
  await sleep(50);
  const [first, start] = [client.tick, performance.now()];
  for (events = 0; !replay.atEnd;) step();
  const ticks = client.tick - first, micros = (1000 * (performance.now() - start)) / ticks;
  test.diagnostic(`${micros.toFixed(0)} µs a tick, ${(micros / native).toFixed(1)} times the native ${native}, with ${client.actors().length} actors and ${(events / ticks).toFixed(0)} events a tick`);
  assert.ok(ticks > 100 && events > ticks);
});
