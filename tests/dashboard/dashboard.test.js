// The dashboard in headless Chromium, against real servers. PROMTOOL is that program. With SCREENSHOT, the first test
// plays for a minute and saves a picture there.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { TOKEN, folder, giveToken, open, openStranger, program, shows, startNginx, startServer, until, useRig, write } from "./rig.js";

const HOSTILE_NAME = "<img src=x onerror=alert(1)>\u202e\"'";
const TABLE = "Name,ActorClass,PoolSize,MaxSize,Lifespan\nRock,/Game/Rock,1,4,0\nCrate,/Game/Crate,2,64,600\n";

/** A small game of one table. */
function depot(more = "") {
  write("pools.csv", TABLE);
  return write("game.toml", `tables = [{ file = "pools.csv" }]\n${more}`);
}

const kickButton = (page, name) => page.locator("#clients tr", { hasText: name }).getByText("Kick");

/** The texts of those that stick out sideways from the window or from their panel. */
function clipped(page, selector) {
  return page.evaluate((which) => [...document.querySelectorAll(which)].filter((element) => {
    const { right } = element.getBoundingClientRect();
    return right > Math.min(innerWidth, element.closest(".scroll").getBoundingClientRect().right) + 0.5;
  }).map((element) => element.textContent), selector);
}

describe("the dashboard", () => {
  useRig();

  it("shows the map, pools, charts and clients live, and inspects a pawn", async () => {
    const server = await startServer();
    await server.join("--bots", "8");
    const page = await open(server.link, { width: 1440, height: 940 });
    await page.locator("#clients tr").nth(7).getByText(/\d ms/).waitFor();
    assert.equal(await page.textContent("h1"), "Arena");
    assert.equal(await page.locator("#pools tr").count(), (await server.api("pools")).pools.length);
    await shows(page, "#bandwidth-legend", "Pawn");
    assert.match(await page.textContent("#tick-legend"), /receive.*simulate.*replicate.*send/);
    for (const canvas of ["#map", "#tick-chart", "#bandwidth-chart"]) {
      const picture = () => page.$eval(canvas, (element) => element.toDataURL());
      const first = await picture();
      await until(async () => (await picture()) !== first);
    }
    if (process.env.SCREENSHOT) await sleep(60_000);
    await page.locator("#clients .name").first().click();
    await shows(page, "#inspector", /Init states.*GameplayReady.*health/);
    if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });

    const metrics = await (await server.call("metrics")).text();
    assert.match(metrics, /^tidepool_clients 8$/m);
    execFileSync(process.env.PROMTOOL ?? "promtool", ["check", "metrics"], { input: metrics });

    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#advice")]);
    const table = join(folder, download.suggestedFilename());
    await download.saveAs(table);
    const sizes = (...args) => JSON.parse(execFileSync(program("server"), args).toString()).pools.map(({ name, size }) => [name, size]);
    const arena = new URL("../../examples/arena/game/game.toml", import.meta.url).pathname;
    assert.deepEqual(sizes("--check", arena, "--pool-sizes", table), sizes("--check", table));
    assert.notDeepEqual(sizes("--check", arena), sizes("--check", table));
  });

  it("inspects what is clicked on the map, and lets its text be selected", async () => {
    const server = await startServer({ args: [depot()] });
    const { min, max } = await server.api("level");
    const position = [max[0] / 2, max[1] / 2, 0];
    const [id] = (await server.api("spawn", { pool: "Crate", position })).actors;
    const page = await open(server.link);
    await shows(page, "#map-note", "1 actor");
    const box = await page.locator("#map").boundingBox();
    const scale = Math.min(box.width / (max[0] - min[0]), box.height / (max[1] - min[1]));
    await page.mouse.click(box.x + box.width / 2 + position[0] * scale, box.y + box.height / 2 - position[1] * scale);
    await page.locator("#inspector").getByText("/Game/Crate").selectText();
    const shown = await page.textContent("#inspector");
    assert.ok(shown.startsWith("Crate[0]") && shown.includes(id), shown);
    await until(async () => (await page.textContent("#inspector")) !== shown);
    assert.equal(await page.evaluate("String(getSelection())"), "/Game/Crate");
  });

  it("signs in from the printed link, and a kick removes one of eight bots", async () => {
    const server = await startServer();
    const bots = await server.join("--bots", "8");
    const page = await open(server.link);
    assert.equal(page.url(), server.base);
    await page.reload();
    await kickButton(page, "bot-3").click();
    await shows(page, "#notice", 'Kicked "bot-3"');
    await until(() => bots.log.includes("kicked"));
    await page.locator("#notice").waitFor({ state: "hidden" });
    assert.deepEqual((await server.names()).sort(), [0, 1, 2, 4, 5, 6, 7].map((number) => `bot-${number}`));
    assert.equal(await page.locator("#clients tr").count(), 7);
  });

  it("signs in through nginx, at its root and under a path", async () => {
    const server = await startServer({ args: [depot()] });
    await server.join("--bots", "3");
    const { root, below } = await startNginx(server);
    const linked = await open(`${below}#token=${server.token}`);
    await kickButton(linked, "bot-0").click();
    await shows(linked, "#notice", 'Kicked "bot-0"');
    assert.equal(linked.url(), below);

    const page = await open(root);
    await shows(page, "#state", "needs the token");
    assert.equal(await page.evaluate("fetch('api/v1/clients').then(({ status }) => status)"), 401);
    await giveToken(page, "not-the-right-token");
    await shows(page, "#token-why", "refused");
    assert.equal(await page.locator("#clients tr").count(), 0);
    await giveToken(page, server.token);
    await kickButton(page, "bot-1").click();
    await until(async () => String(await server.names()) === "bot-2");
    await server.stop("SIGKILL");
    await shows(page, "#state", "unreachable");
  });

  it("keeps a right token when the refusal of an older one comes late", async () => {
    const server = await startServer({ args: [depot()], keepsToken: true });
    const page = await open(server.base.replace("127.0.0.1", "playtest.test"));
    await page.locator("#token").waitFor();
    const held = [];
    await page.route("**/api/**", (route) => (route.request().headers().authorization === "Bearer wrong" ? held.push(route) : route.continue()));
    await giveToken(page, "wrong");
    await until(() => held.length > 0);
    await page.click("#sign-in");
    await giveToken(page, TOKEN);
    for (const route of held) await route.continue();
    await shows(page, "#state", "running");
    assert.equal(await page.locator("#token").isVisible(), false);
  });

  it("takes a restarted server's new link in the same tab", async () => {
    const first = await startServer({ args: [depot()] });
    const page = await open(first.link);
    await shows(page, "#state", "running");
    await first.stop("SIGKILL");
    const second = await startServer({ args: [depot()], port: first.port });
    await shows(page, "#token-why", "restart");
    await page.goto(second.link);
    await shows(page, "#state", "running");
    assert.equal(await page.locator("#token").isVisible(), false);
    assert.equal(page.url(), second.base);
  });

  it("lets another site's page do nothing, even with the token", async (context) => {
    const server = await startServer({ args: [depot()] });
    const site = createServer((_request, response) => response.setHeader("Content-Type", "text/html").end("<p>elsewhere"));
    await once(site.listen(0, "127.0.0.1"), "listening");
    context.after(() => site.close());
    const page = await openStranger();
    await page.goto(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (site.address()).port}/`);
    const outcomes = await page.evaluate(async ([base, secret]) => {
      const frame = Object.assign(document.createElement("iframe"), { src: base });
      await new Promise((resolve) => document.body.appendChild(frame).addEventListener("load", resolve));
      const calls = [
        fetch(`${base}api/v1/clients`).then((response) => response.text()),
        fetch(`${base}api/v1/drain`, { method: "POST", mode: "no-cors", body: "{}" }),
        fetch(`${base}api/v1/drain`, { method: "POST", headers: { Authorization: `Bearer ${secret}` } }),
      ];
      return (await Promise.allSettled(calls)).map(({ status }) => status);
    }, [server.base, server.token]);
    assert.deepEqual(outcomes, ["rejected", "rejected", "rejected"]);
    assert.equal(await page.frames()[1].locator("#map").count(), 0);
    assert.equal((await server.api("status")).draining, false);
  });

  it("keeps a name as text", async () => {
    const server = await startServer();
    await server.join("--name", HOSTILE_NAME);
    const page = await open(server.link);
    assert.equal(await page.textContent("#clients .name"), HOSTILE_NAME);
    await page.click("#clients .name");
    await shows(page, "#inspector", "<img");
    await kickButton(page, "<img").click();
    await shows(page, "#notice", "<img");
    assert.equal(await page.locator("img").count(), 0);
  });

  for (const button of ["#clients .kick", "#drain"]) {
    it(`does nothing if ${button} is confirmed after a restart`, async () => {
      const options = { args: [depot()], keepsToken: true };
      let server = await startServer(options);
      await server.join("--name", "ann");
      const page = await open(server.link, {
        async beforeYes() {
          await server.stop("SIGKILL");
          server = await startServer({ ...options, port: server.port });
          await server.join("--name", "bob");
        },
      });
      await shows(page, "#clients", "ann");
      await Promise.all([page.waitForResponse(/kick|drain/), page.click(button)]);
      assert.deepEqual([await server.names(), (await server.api("status")).draining], [["bob"], false]);
      await shows(page, "#clients", "bob");
      await shows(page, "#notice.bad", "nothing was done");
    });
  }

  it("shows a reload's warnings, what is overruled, and a table that is cut short", async () => {
    const sizes = write("sizes.csv", "Name,Kind,Asset,PoolSize\nRock,actor,,3\n");
    const server = await startServer({ args: [depot(), "--pool-sizes", sizes] });
    const page = await open(server.link);
    await shows(page, "#state", "running");
    for (const [table, mood, text] of [
      [TABLE, "good", "nothing has changed"],
      [TABLE.replace("MaxSize", "MaxSzie"), "warn", /resized Rock, Crate.*"MaxSzie" \(did you mean "MaxSize"/],
      [TABLE, "good", "resized Rock, Crate"],
      [TABLE.replace("Rock,1", "Rock,2"), "warn", /no change took effect.*sizes.csv:2: .* overrules size 2/],
      [TABLE.slice(0, -5), "bad", /refused the reload.*pools.csv:3: the file may be cut short/],
    ]) {
      write("pools.csv", table);
      await page.click("#reload");
      await shows(page, `#notice.${mood}`, text);
    }
    await page.click("#dismiss");
    assert.equal(await page.locator("#notice").isVisible(), false);
  });

  it("tells a finished drain from a crash, and keeps nothing of it over a restart", async () => {
    const options = { args: [depot()], keepsToken: true };
    const first = await startServer(options);
    const player = await first.join();
    const page = await open(first.link);
    await shows(page, "#clients", "mirror");
    await page.click("#drain");
    await shows(page, "#state", "draining");
    player.child.kill();
    await first.ended;
    await shows(page, "#state:not(.bad)", "stopped");

    const second = await startServer({ ...options, port: first.port });
    await shows(page, "#state", "running");
    assert.doesNotMatch(await page.innerText("body"), /draining|drain has|stopped/i);
    // With nobody playing, this drain ends before the page has seen it begin.
    await second.api("drain", {});
    await second.ended;
    await sleep(1000);
    await shows(page, "#why", "The server has drained.");

    const third = await startServer({ ...options, port: first.port });
    await shows(page, "#state", "running");
    await third.stop("SIGKILL");
    await shows(page, "#state.bad", "unreachable");
    assert.equal(await page.isDisabled("#reload"), true);
  });

  it("clips no figure and no Kick button", async () => {
    const server = await startServer();
    await server.join("--name", "W".repeat(63));
    await server.api("spawn", { pool: "Chaser", count: 65 });
    const page = await open(server.link);
    await shows(page, "#pools", "max 128");
    for (const width of [1440, 1280, 1024, 768, 375]) {
      await page.setViewportSize({ width, height: 720 });
      // On a phone the pools scroll sideways.
      assert.deepEqual(await clipped(page, width > 700 ? "#pools td, .kick" : ".kick"), [], `at ${width}`);
      assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width);
    }
  });

  it("finds a player after the 200th", async () => {
    const server = await startServer({ args: [depot("server.max_players = 210")] });
    await server.join("--bots", "200");
    await server.join("--name", "Latecomer");
    const page = await open(server.link);
    await shows(page, "#clients-note", "200 of 201");
    await page.fill("#search", "late");
    await kickButton(page, "Latecomer").click();
    await shows(page, "#clients-rest", "No player matches");
    await page.fill("#search", "");
    assert.equal(await page.locator("#clients tr").count(), 200);
  });

  it("counts the joins that a full server refuses", async () => {
    const server = await startServer({ args: [depot("server.max_players = 3")] });
    await server.join("--bots", "8");
    const page = await open(server.link);
    await shows(page, "#clients-panel h2", /Clients 3\s+5 refused/);
  });

  it("shows how near a pool is to its max", async () => {
    const server = await startServer({ args: [depot()] });
    await server.api("spawn", { pool: "Crate", count: 16 });
    const page = await open(server.link);
    const row = page.locator("#pools tr", { hasText: "Crate" });
    await row.waitFor();
    const filled = await page.$eval("#pools", ({ lastElementChild: tr }) => tr.querySelector(".active").offsetWidth / tr.querySelector(".bar").offsetWidth);
    assert.ok(Math.abs(filled - 0.25) < 0.02, `${filled}`);
    await server.api("spawn", { pool: "Crate", count: 44 });
    await row.locator(".bad", { hasText: "93%" }).waitFor();
  });

  it("follows a selected player to its next pawn", async () => {
    const game = depot('pools.Pawn = { size = 2, lifespan = 1.5 }\nstock = { pawns = { pool = "Pawn" }, respawn = { delay = 0.2 } }');
    const server = await startServer({ args: [game] });
    const player = await server.join("--name", "ann");
    const page = await open(server.link);
    await page.click("#clients .name");
    const pawns = new Set();
    await until(async () => pawns.add(/Pawn\[\d\] generation \d+/.exec(await page.textContent("#inspector"))?.[0] ?? "").size > 2);
    player.child.kill();
    await shows(page, "#inspector", "has left");
  });

  it("shows each match of a server that hosts many", async () => {
    const server = await startServer({ args: ["--matches", "4"] });
    const page = await open(server.link);
    await shows(page, "#state", "no match yet");
    await server.join("--match", "blue", "--name", "ann");
    await shows(page, "#clients", "ann");
    await server.join("--match", "red", "--name", "bob");
    await page.selectOption("#match", "red");
    await shows(page, "#clients", "bob");
    assert.doesNotMatch(await page.textContent("#clients"), /ann/);
    const metrics = await until(async () => {
      const text = await (await server.call("metrics")).text();
      return text.includes('tidepool_clients{match="red"} 1') && text;
    });
    execFileSync(process.env.PROMTOOL ?? "promtool", ["check", "metrics"], { input: metrics });
    await server.api("matches/end", { name: "red" });
    await shows(page, "#why", /no match "red"/);
    await page.selectOption("#match", "blue");
    await shows(page, "#clients", "ann");
  });

  it("shows results where the operator is looking, and failures in plain words", async () => {
    const server = await startServer();
    await server.join("--name", "ann");
    const page = await open(server.link, { width: 768, height: 500 });
    const inView = (selector) => page.$eval(selector, (element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return top >= 0 && Math.min(bottom, top + 100) <= innerHeight;
    });
    await page.route("**/kick", (route) => route.abort());
    await kickButton(page, "ann").click();
    await shows(page, "#notice", /not known whether the kick went through.*does not answer/);
    assert.ok(await page.evaluate("scrollY > 0") && await inView("#notice") && await inView("#state"));
    await page.click("#dismiss");
    await page.click("#clients .name");
    assert.ok(await inView("#inspector"));
  });
});
