// Real servers, relays and Chromium. TIDEPOOL_BIN is the folder of Tidepool's programs.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, afterEach } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

export { sleep };
export const root = resolve("../.."), build = resolve(process.env.TIDEPOOL_BIN ?? "../../build/bin", "..");
export const folder = mkdtempSync(join(tmpdir(), "tidepool-"));
export const program = (name) => join(build, name === "bindings-server" ? "tests/bin" : "bin", `tidepool-${name}`);
export const ctl = (...args) => execFileSync(program("ctl"), args, { env: { TMPDIR: folder }, stdio: "pipe" }).toString().trim();

let browser;
/** What ends with the present test, and what its pages did that they never should. */
export const cleanups = [], faults = [];

afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  assert.deepEqual(faults.splice(0), []);
});
after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

export function write(name, text) {
  writeFileSync(join(folder, name), text, { mode: 0o600 });
  return join(folder, name);
}

export async function until(find, seconds = 60) {
  for (const deadline = Date.now() + 1000 * seconds; Date.now() < deadline; await sleep(20)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`never true: ${find}`);
}

export function run(path, args, options = {}) {
  const child = spawn(path, args, { stdio: ["ignore", "ignore", "pipe"], env: { ...process.env, TMPDIR: folder }, ...options });
  const running = { child, log: "", ended: once(child, "exit") };
  child.stderr.on("data", (text) => (running.log += text));
  cleanups.push(() => child.kill("SIGKILL"));
  return running;
}

/** The arena, unless `args` has a game. It ends by itself, should this test be killed. */
export async function startServer(args = [], name = "server") {
  const ports = ["--listen", "--web", "--admin"].flatMap((flag) => [flag, "127.0.0.1:0"]);
  const server = run(program(name), [...args, ...ports, "--seed", "1", "--duration", "400"]);
  const [, udp] = await until(() => /listening on (\S+)\n/.exec(server.log) ?? (server.child.exitCode !== null && assert.fail(server.log)));
  const page = /browsers play at (\S+)/.exec(server.log)[1], admin = /admin at http:..([^/]+)/.exec(server.log)[1];
  return Object.assign(server, {
    page, admin, url: page.replace("http", "ws"),
    bots: (count, ...more) => run(program("client"), ["--connect", udp, "--bots", String(count), "--duration", "400", ...more]),
    ask: (...command) => JSON.parse(ctl(...command, "--admin", admin)),
    memory: () => 1024 * Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${server.child.pid}/status`, "utf8"))[1]),
  });
}

async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

export async function freePort() {
  const probe = createServer(), port = await listening(probe);
  await once(probe.close(), "close");
  return port;
}

/** Relays TCP to the server. While it is `down`, nothing passes and nothing is closed, as when a cable is pulled. */
export async function startRelay(server) {
  const relay = { down: false }, sockets = [];
  const front = createServer((near) => {
    const far = connect({ port: Number(new URL(server.page).port), host: "127.0.0.1" });
    let cut = false;
    for (const [from, to] of [[near, far], [far, near]]) {
      sockets.push(from.setNoDelay().on("error", () => {}));
      from.on("data", (bytes) => (cut ||= relay.down) || to.write(bytes)).on("close", () => cut || to.destroy());
    }
  });
  cleanups.push(() => [front.close(), ...sockets.map((socket) => socket.destroy())]);
  return Object.assign(relay, { page: `http://127.0.0.1:${await listening(front)}/` });
}

/** Small by default, since Chromium draws with the processor here. */
export async function open(url, viewport = { width: 480, height: 300 }) {
  browser ??= await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
    // No name but these leads anywhere.
    args: ["--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--enable-unsafe-swiftshader"],
  });
  const page = await browser.newPage({ viewport, ignoreHTTPSErrors: true });
  cleanups.push(() => page.context().close());
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(dialog.type()));
  page.on("console", (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => request.url().includes("token") && faults.push(request.url()));
  await page.goto(url);
  return page;
}

export async function enter(page, name) {
  await page.fill("#name", name);
  await page.keyboard.press("Enter");
  return page;
}

/** Playwright's own wait evaluates text, which the page's security policy forbids. */
export const pageUntil = (page, test, argument, seconds) => until(() => page.evaluate(test, argument), seconds);
export const pawnOf = (page) => pageUntil(page, () => window.tidepool?.pawn && String(tidepool.pawn.id));
