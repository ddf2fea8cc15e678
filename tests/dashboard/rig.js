// Real servers, clients, nginx and Chromium, for the dashboard's tests. TIDEPOOL_BIN is the folder of Tidepool's
// programs, and CHROMIUM and NGINX are those programs.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

export const TOKEN = "an-admin+token/for&tests";
export const folder = mkdtempSync(join(tmpdir(), "tidepool-"));
export const program = (name) => join(process.env.TIDEPOOL_BIN ?? "../../build/bin", `tidepool-${name}`);

let browser;
/** What the present test has started, and what its pages did that they never should. */
const children = [], faults = [];

/** Call it in the one `describe`. */
export function useRig() {
  before(async () => {
    browser = await chromium.launch({
      executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
      // No name but these leads anywhere.
      args: ["--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"],
    });
  });
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
    for (const child of children.splice(0)) child.kill("SIGKILL");
    assert.deepEqual(faults.splice(0), []);
  });
  after(async () => {
    await browser?.close();
    rmSync(folder, { recursive: true });
  });
}

/** Gives the file's path. */
export function write(name, text) {
  writeFileSync(join(folder, name), text, { mode: 0o600 });
  return join(folder, name);
}

export async function until(find) {
  for (let tries = 0; tries < 600; ++tries, await sleep(50)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`never true: ${find}`);
}

function run(path, args) {
  const child = spawn(path, args, { stdio: ["ignore", "ignore", "pipe"], env: { TMPDIR: folder } });
  const running = { child, log: "", ended: once(child, "exit") };
  child.stderr.on("data", (text) => (running.log += text));
  children.push(child);
  return running;
}

/** Each ends by itself, should this test be killed. */
const start = (name, ...args) => run(program(name), [...args, "--duration", "300"]);

/**
 * The arena, unless `args` has a game. With `keepsToken` its token is `TOKEN`, and otherwise it makes its own.
 * @param {{args?: string[], port?: string, keepsToken?: boolean}} [options]
 */
export async function startServer({ args = [], port = "0", keepsToken = false } = {}) {
  const signIn = keepsToken ? ["--admin-token-file", write("admin-token", TOKEN)] : ["--show-admin-token"];
  const server = start("server", ...args, "--listen", "127.0.0.1:0", "--admin", `127.0.0.1:${port}`, ...signIn);
  const game = (await until(() => /listening on (\S+)\n/.exec(server.log)))[1];
  const printed = new URL(/admin at (\S+)/.exec(server.log)?.[1] ?? "");
  const token = keepsToken ? TOKEN : printed.hash.replace("#token=", "");
  const base = `${printed.origin}/`;
  const call = (path, body) =>
    fetch(base + path, { method: body ? "POST" : "GET", body: JSON.stringify(body), headers: { Authorization: `Bearer ${token}` } });
  const api = async (path, body) => (await call(`api/v1/${path}`, body)).json();
  return {
    base, token, call, api,
    port: printed.port,
    link: keepsToken ? `${base}#token=${encodeURIComponent(token)}` : printed.href,
    names: async () => (await api("clients")).clients.map(({ name }) => name),
    /** Waits until it, or all of its bots, have joined. */
    async join(...more) {
      const client = start("client", "--connect", game, ...more);
      await until(() => client.log.includes("joined"));
      return client;
    },
    /** @param {NodeJS.Signals} signal */
    async stop(signal) {
      server.child.kill(signal);
      await server.ended;
    },
    ended: server.ended,
  };
}

/** With nothing but `proxy_pass`, at the root and under /arena/. Gives its address, by a name that is not loopback's. */
export async function startNginx(server) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (probe.address());
  await once(probe.close(), "close");
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${folder};`).join(" ");
  const config = write("nginx.conf", `daemon off; master_process off; pid nginx.pid; events {}
    http { access_log off; ${scratch}
      server { listen 127.0.0.1:${port}; server_name root.test; location / { proxy_pass ${server.base.slice(0, -1)}; } }
      server { listen 127.0.0.1:${port}; server_name below.test; location /arena/ { proxy_pass ${server.base}; } } }`);
  run(process.env.NGINX ?? "/usr/sbin/nginx", ["-p", folder, "-c", config, "-e", "stderr"]);
  await until(() => fetch(`http://127.0.0.1:${port}/healthz`).then(({ ok }) => ok, () => false));
  return { root: `http://root.test:${port}/`, below: `http://below.test:${port}/arena/` };
}

/**
 * A page that says yes to each question, once `beforeYes` is done.
 * @param {string} url
 * @param {{width?: number, height?: number, beforeYes?: () => Promise<void>}} [options]
 */
export async function open(url, { width = 1280, height = 720, beforeYes } = {}) {
  const page = await browser.newPage({ viewport: { width, height } });
  page.setDefaultTimeout(20_000);
  const home = url.split("#")[0];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => request.url().startsWith(home) || /^(data|blob):/.test(request.url()) || faults.push(request.url()));
  page.on("dialog", async (dialog) => {
    if (dialog.type() !== "confirm") faults.push(dialog.type());
    await beforeYes?.();
    await dialog.accept();
  });
  await page.goto(url);
  return page;
}

/** A page that may do anything. */
export const openStranger = () => browser.newPage();

/** Waits for the element to show that text. */
export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

export async function giveToken(page, text) {
  await page.fill("#token", text);
  await page.keyboard.press("Enter");
}
