// The dashboard in headless Chromium, against a real server. TIDEPOOL_BIN is the folder of the programs, and PROMTOOL
// and CHROMIUM are those programs. With SCREENSHOT, it plays for a minute and saves a picture there.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const HOSTILE_NAME = "<img src=x onerror=alert(1)>\u202e\"'";
const folder = mkdtempSync(join(tmpdir(), "tidepool-"));
const tokenFile = join(folder, "admin-token");
const program = (name) => join(process.env.TIDEPOOL_BIN ?? "../../build/bin", `tidepool-${name}`);
const children = [];

/** Each ends by itself, should this test be killed. */
function start(name, ...args) {
  const child = spawn(program(name), [...args, "--duration", "300"], { stdio: ["ignore", "ignore", "pipe"], env: {} });
  const run = { child, log: "" };
  child.stderr.on("data", (text) => (run.log += text));
  children.push(child);
  return run;
}

async function until(find) {
  for (let tries = 0; tries < 600; ++tries, await sleep(50)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`never true: ${find}`);
}

describe("the dashboard", () => {
  let browser, server, game, admin, token;
  const api = async (path) => (await fetch(`${admin}api/v1/${path}`)).json();

  /** Notes whatever the page should never do. */
  async function open(url = admin) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 940 } });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));
    page.on("request", (request) => request.url().startsWith(url) || /^(data|blob):/.test(request.url()) || faults.push(request.url()));
    page.on("dialog", (dialog) => (dialog.type() === "confirm" ? dialog.accept() : (faults.push("alert"), dialog.dismiss())));
    const response = await page.goto(url);
    return { page, faults, status: response.status() };
  }

  async function giveToken(page, text) {
    await page.fill("#token", text);
    await page.keyboard.press("Enter");
  }

  before(async () => {
    execFileSync(program("ctl"), ["admin-token", tokenFile]);
    token = readFileSync(tokenFile, "utf8").trim();
    server = start("server", "--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0", "--admin-token-file", tokenFile);
    game = (await until(() => /listening on (\S+)\n/.exec(server.log)))[1];
    admin = /admin at (\S+)/.exec(server.log)?.[1];
    start("client", "--connect", game, "--bots", "8");
    browser = await chromium.launch({
      executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
      // No name but these leads anywhere.
      args: ["--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"],
    });
    await until(async () => (await api("clients")).clients.filter((client) => client.pawn).length === 8);
  });

  after(async () => {
    await browser?.close();
    for (const child of children) child.kill();
    rmSync(folder, { recursive: true });
  });

  it("shows the map, pools, charts and clients live, and inspects a pawn", async () => {
    const { page, faults } = await open();
    await page.getByText("running").waitFor();
    assert.equal(await page.textContent("h1"), "Arena");
    assert.equal(await page.locator("#pools tr").count(), (await api("pools")).pools.length);
    await page.locator("#clients tr").nth(7).getByText(/\d ms/).waitFor();
    await page.locator("#bandwidth-legend").getByText("Pawn").waitFor();
    assert.match(await page.textContent("#tick-legend"), /receive.*simulate.*replicate.*send/);
    for (const canvas of ["#map", "#tick-chart", "#bandwidth-chart"]) {
      const picture = () => page.$eval(canvas, (element) => element.toDataURL());
      const first = await picture();
      await until(async () => (await picture()) !== first);
    }
    if (process.env.SCREENSHOT) await sleep(60_000);
    await until(async () => {
      await page.locator("#clients .name").first().click();
      await sleep(600);
      return /Init states.*GameplayReady.*health/.test(await page.textContent("#inspector"));
    });
    if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
    assert.deepEqual(faults, []);
  });

  it("inspects what is clicked on the map", async () => {
    const { page } = await open();
    await page.getByText("running").waitFor();
    const { min, max } = await api("level");
    const position = [max[0] - 2, max[1] - 2, 0];
    await fetch(`${admin}api/v1/spawn`, {
      method: "POST",
      headers: { Authorization: `Bearer ${token}` },
      body: JSON.stringify({ pool: "Explosion", position, lifespan: 60 }),
    });
    const box = await page.locator("#map").boundingBox();
    const scale = Math.min(box.width / (max[0] - min[0]), box.height / (max[1] - min[1]));
    await until(async () => {
      await page.mouse.click(box.x + box.width / 2 + position[0] * scale, box.y + box.height / 2 - position[1] * scale);
      await sleep(300);
      return /^Explosion\[/.test(await page.textContent("#inspector"));
    });
  });

  it("keeps a name as text, and kicks only with the right token", async () => {
    const player = start("client", "--connect", game, "--name", HOSTILE_NAME);
    const { page, faults } = await open();
    const row = page.locator("#clients tr", { hasText: "<img" });
    assert.equal(await row.locator(".name").textContent(), HOSTILE_NAME);
    await row.locator(".name").click();
    await row.getByText("Kick").click();
    await giveToken(page, "not-the-right-token");
    await page.getByText("the admin token is wrong").waitFor();
    assert.equal(player.child.exitCode, null);
    await giveToken(page, token);
    await until(() => player.log.includes("kicked"));
    await row.waitFor({ state: "detached" });
    assert.equal(await page.locator("img").count(), 0);
    await page.click("#reload");
    await page.getByText("nothing has changed").waitFor();
    assert.deepEqual(faults, []);
  });

  it("gives advised sizes that the server loads", async () => {
    const { page } = await open();
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#advice")]);
    const table = join(folder, download.suggestedFilename());
    await download.saveAs(table);
    const sizes = (...args) => JSON.parse(execFileSync(program("server"), args).toString()).pools.map(({ name, size }) => [name, size]);
    const arena = new URL("../../server/arena/game/game.toml", import.meta.url).pathname;
    assert.deepEqual(sizes("--check", arena, "--pool-sizes", table), sizes("--check", table));
    assert.notDeepEqual(sizes("--check", arena), sizes("--check", table));
  });

  it("asks for the token first under any other name", async () => {
    const { page, faults, status } = await open(admin.replace("127.0.0.1", "playtest.test"));
    assert.equal(status, 401);
    await page.getByText("needs the token").waitFor();
    assert.equal(await page.locator("#clients tr").count(), 0);
    await giveToken(page, token);
    await page.locator("#clients tr").nth(7).waitFor();
    await page.click("#reload");
    await page.getByText("nothing has changed").waitFor();
    assert.deepEqual(faults, []);
  });

  it("lets another site's page do nothing, even with the token", async (context) => {
    const site = createServer((_request, response) => response.setHeader("Content-Type", "text/html").end("<p>elsewhere"));
    await once(site.listen(0, "127.0.0.1"), "listening");
    context.after(() => site.close());
    const { port } = /** @type {import("node:net").AddressInfo} */ (site.address());
    const { page } = await open(`http://127.0.0.1:${port}/`);
    const outcomes = await page.evaluate(async ([base, secret]) => {
      const frame = Object.assign(document.createElement("iframe"), { src: base });
      await new Promise((resolve) => document.body.appendChild(frame).addEventListener("load", resolve));
      const calls = [
        fetch(`${base}api/v1/clients`).then((response) => response.text()),
        fetch(`${base}api/v1/drain`, { method: "POST", mode: "no-cors", body: "{}" }),
        fetch(`${base}api/v1/drain`, { method: "POST", headers: { Authorization: `Bearer ${secret}` } }),
      ];
      return (await Promise.allSettled(calls)).map(({ status }) => status);
    }, [admin, token]);
    assert.deepEqual(outcomes, ["rejected", "rejected", "rejected"]);
    assert.equal(await page.frames()[1].locator("#map").count(), 0);
    assert.equal((await api("status")).draining, false);
    await page.close();
  });

  it("has metrics that promtool passes", async () => {
    const metrics = await (await fetch(`${admin}metrics`)).text();
    assert.match(metrics, /^tidepool_clients 8$/m);
    execFileSync(process.env.PROMTOOL ?? "promtool", ["check", "metrics"], { input: metrics });
  });

  it("says so when the server has gone", async () => {
    const { page } = await open();
    await page.getByText("running").waitFor();
    server.child.kill();
    await page.getByText("unreachable").waitFor();
  });
});
