// The play page in Chromium. It leaves screenshots in the build folder.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { build, ctl, enter, folder, freePort, open, pageUntil, pawnOf, root, run, sleep, startRelay, startServer, until, write } from "./rig.js";

const key = join(folder, "key"), MARKUP = "<img src=x onerror=alert(1)>";
ctl("keygen", key);
const token = (...flags) => ctl("token", "--key-file", key, ...flags);
const headline = (page, text) => until(async () => (await page.textContent("#headline")).includes(text))
  .catch(async () => assert.fail(`expected "${text}", but the page says: ${await page.innerText("body")}`));

async function screenshot(page, name) {
  const small = page.viewportSize();
  await page.setViewportSize({ width: 1280, height: 720 });
  await sleep(1000);
  await page.screenshot({ path: join(build, `${name}.png`) });
  await page.setViewportSize(small);
}

/** Walks toward the nearest foe and shoots at it, by the page's own keys and mouse, until the test ends. */
function hunt() {
  const key = (code, down) => dispatchEvent(new KeyboardEvent(down ? "keydown" : "keyup", { code }));
  document.getElementById("view").dispatchEvent(new PointerEvent("pointerdown"));
  setInterval(() => {
    const { pawn } = tidepool;
    if (!pawn) return;
    const from = pawn.position, ways = tidepool.actors().filter((one) => one !== pawn && one.fields.health > 0)
      .map(({ position }) => [position.x - from.x, position.y - from.y]).sort((a, b) => Math.hypot(...a) - Math.hypot(...b));
    const [ahead, left] = ways[0] ?? [1, 0], far = Math.hypot(ahead, left);
    // The camera looks down at a slant, which shortens what is ahead to four fifths.
    dispatchEvent(new PointerEvent("pointermove", { clientX: innerWidth / 2 - (30 * left) / far, clientY: innerHeight / 2 - (24 * ahead) / far }));
    for (const [code, part] of [["KeyW", ahead], ["KeyS", -ahead], ["KeyA", left], ["KeyD", -left]]) key(code, far > 5 && part > far / 3);
  }, 50);
}

it("two pages and eight bots play one match", async () => {
  const server = await startServer(["--key-file", key]), link = token("--invite", "--link", server.page);
  server.bots(8, "--token-file", write("bots", token("--invite")));
  const names = ["Ada", MARKUP], pages = [await open(link), await open(link)];
  for (const [index, page] of pages.entries()) await pawnOf(await enter(page, names[index]));
  assert.equal(pages[0].url(), server.page);
  for (const [index, page] of pages.entries()) {
    await page.evaluate((name) => {
      const other = () => tidepool.players.find((player) => player.name === name), places = new Set();
      window.seen = { players: 0, moved: false, shot: false, scored: false };
      tidepool.on("activate", (actor) => (seen.shot ||= actor.pool === "Bullet" && actor.owner === other()));
      setInterval(() => {
        if (other()?.pawn) places.add(`${Math.round(other().pawn.position.x)} ${Math.round(other().pawn.position.y)}`);
        Object.assign(seen, { players: tidepool.players.length, moved: places.size > 8, scored: seen.scored || other()?.fields.score > 0 });
      }, 100);
    }, names[1 - index]);
    await page.evaluate(hunt);
  }
  for (const page of pages) await pageUntil(page, () => seen.players === 10 && seen.moved && seen.shot && seen.scored, undefined, 200);
  assert.ok((await pages[0].textContent("#scores")).includes(MARKUP));
  assert.equal(await pages[0].locator("img").count(), 0);
  assert.ok(!server.log.includes(link.split("=")[1]));

  await pages[1].click("#leave");
  await headline(pages[1], "You have left");
  await pageUntil(pages[0], () => seen.players === 9);
  await pages[0].selectOption("#choices select", "Juggernaut");
  await pageUntil(pages[0], () => tidepool.pawn?.parts.some(({ partClass }) => partClass === "Helmet"));
  await screenshot(pages[0], "web");
  server.child.kill();
  await headline(pages[0], "The server has stopped");
});

it("a refresh and an outage of ten seconds each give the same pawn back", async (test) => {
  const server = await startServer(["floor.toml", "--key-file", key]), relay = await startRelay(server);
  // Even a token that was good for one join.
  const page = await enter(await open(token("--player", "ada", "--link", relay.page)), "Ada"), pawn = await pawnOf(page);
  await pageUntil(page, () => tidepool.stats.predictedSteps > 60);
  const before = await page.evaluate(() => tidepool.stats);
  await page.keyboard.down("KeyW");
  await pageUntil(page, () => tidepool.pawn.position.x > 30);
  await page.keyboard.up("KeyW");
  const after = await page.evaluate(() => tidepool.stats);
  test.diagnostic(`${after.corrections - before.corrections} corrections in ${after.predictedSteps - before.predictedSteps} steps`);
  await page.reload();
  assert.equal(await pawnOf(page), pawn);
  assert.ok(await page.evaluate(() => tidepool.pawn.position.x > 30));

  relay.down = true;
  await until(() => page.isVisible("#banner"));
  await screenshot(page, "web-lost");
  await sleep(8000);
  relay.down = false;
  await until(() => page.isHidden("#banner"));
  assert.deepEqual([await pawnOf(page), await page.evaluate(() => tidepool.stats.resumes), server.ask("clients").clients.length], [pawn, 1, 1]);
});

it("a bad link says why", async () => {
  const server = await startServer(["floor.toml", "--key-file", key]), otherKey = join(folder, "other-key");
  ctl("keygen", otherKey);
  const good = token("--invite"), expired = token("--invite", "--expires-in", "1"), once = token("--player", "ada");
  await pawnOf(await enter(await open(`${server.page}#token=${once}`), "Ada"));
  const cases = [
    ["", "needs an invite"], [good.slice(0, 40), "is damaged"], [expired, "has expired"], [once, "has been used"],
    [ctl("token", "--key-file", otherKey, "--invite"), "for another server"],
  ];
  for (const [given, words] of cases) {
    const page = await enter(await open(given ? `${server.page}#token=${given}` : server.page), "Bob");
    await headline(page, words);
    if (given === expired) await screenshot(page, "web-expired");
    await page.close();
  }
});

it("a page that is frozen for 30 s costs little, and catches up", async (test) => {
  const server = await startServer([join(root, "tests/bindings/crowd.toml")]);
  server.bots(2);
  const page = await enter(await open(server.page), "Ada"), pawn = await pawnOf(page);
  // Drawing 1,000 actors with no graphics card would take longer than catching up does.
  await page.evaluate(() => void (window.requestAnimationFrame = () => 0));
  await sleep(12000);
  const clients = () => server.ask("clients").clients, [memory, before] = [server.memory(), clients()];
  const debug = await page.context().newCDPSession(page);
  await debug.send("Debugger.enable");
  await debug.send("Debugger.pause");
  await sleep(32000);
  const [grown, after] = [server.memory() - memory, clients()], { tick } = server.ask("status");
  await debug.send("Debugger.resume");
  const waited = await page.evaluate(async (wanted) => {
    const start = performance.now();
    while (tidepool.completeTick < wanted && performance.now() < start + 20000) await new Promise((resolve) => setTimeout(resolve, 5));
    return performance.now() - start;
  }, tick);
  const others = after.filter(({ name }) => name !== "Ada");
  const sent = after.map(({ name, bytes_sent }, index) => `${name} ${bytes_sent - before[index].bytes_sent}`);
  test.diagnostic(`the server grew by ${grown} bytes, and the page was current after ${waited.toFixed(0)} ms`);
  test.diagnostic(`bytes meanwhile: ${sent}; the page's budget: ${after.at(-1).budget}`);
  assert.ok(grown < 4e6 && waited < 20000);
  assert.deepEqual(others.map(({ lost_packets }) => lost_packets), [0, 0]);
  assert.equal(await pawnOf(page), pawn);
  assert.ok(await page.evaluate(() => Math.abs(tidepool.actors("Walker").length - 1000) <= 250));
});

it("works behind a TLS proxy, under a path, and refuses a page of another site", async () => {
  const server = await startServer(["floor.toml", "--key-file", key, "--web-proxy", "127.0.0.1"]), port = await freePort();
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=play.test", "-keyout", "tls.key", "-out", "tls.crt"], { cwd: folder, stdio: "ignore" });
  const location = /location \/arena\/ \{[^}]*\}/.exec(readFileSync(join(root, "docs/web.md"), "utf8"))[0]
    .replace("http://127.0.0.1:7778/", server.page).replace("$proxy_add_x_forwarded_for", '"$http_x_forwarded_for, 203.0.113.7"');
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${folder};`).join(" ");
  const config = write("nginx.conf", `daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${scratch}
    server { listen 127.0.0.1:${port} ssl; ssl_certificate ${folder}/tls.crt; ssl_certificate_key ${folder}/tls.key; ${location} } }`);
  run(process.env.NGINX ?? "/usr/sbin/nginx", ["-p", folder, "-c", config, "-e", "stderr"]);
  const page = await until(() => open(token("--invite", "--link", `https://play.test:${port}/arena/`)).catch(() => {}));
  await pawnOf(await enter(page, "Ada"));
  assert.match(server.ask("clients").clients[0].address, /^203\.0\.113\.7:/);

  const stranger = await open(`${server.page.replace("127.0.0.1", "evil.test")}nothing`);
  const opens = (url) => new Promise((resolve) => Object.assign(new WebSocket(url), { onopen: () => resolve(true), onclose: () => resolve(false) }));
  assert.equal(await stranger.evaluate(opens, server.url), false);
  await until(() => server.log.includes('refused a page of "http://evil.test'));
});

it("plays a recording, with pause and seek", async () => {
  const file = join(folder, "match.tprec"), recorder = await startServer(["--record", file]);
  recorder.bots(6);
  await sleep(9000);
  recorder.child.kill();
  await recorder.ended;
  const page = await open((await startServer(["floor.toml"])).page);
  await page.setInputFiles("#recording", write("notes.tprec", "not a recording"));
  await headline(page, "not a recording");
  await page.setInputFiles("#recording", file);
  await pageUntil(page, () => window.tidepool?.replay.position > 1);
  await page.click("#pause", { force: true });
  await page.fill("#seek", "7");
  await pageUntil(page, () => tidepool.players.length === 6 && tidepool.tick > 190);
  await screenshot(page, "web-replay");
  assert.deepEqual([await page.evaluate(() => Math.round(tidepool.replay.position)), await page.textContent("#pause")], [7, "Play"]);
});

it("draws a game that it has never seen", async () => {
  const server = await startServer([join(root, "examples/siege/game.toml")]);
  const page = await enter(await open(server.page), "Ada");
  await pawnOf(page);
  const start = await page.evaluate(() => tidepool.pawn.position.x);
  await page.keyboard.down("KeyW");
  await pageUntil(page, (x) => tidepool.pawn?.position.x > x + 2, start);
  await screenshot(page, "web-siege");
});
