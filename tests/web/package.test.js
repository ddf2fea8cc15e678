// The npm tarball in an empty Vite project, with the quick start of docs/web.md.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { build, ctl, folder, freePort, open, root, run, startServer, until, write } from "./rig.js";

it("the tarball joins a match from an empty Vite project, and a misspelt field does not compile", async () => {
  const cwd = join(folder, "game"), packages = join(build, "packages"), server = await startServer();
  const tool = (name) => join(cwd, "node_modules/.bin", name);
  mkdirSync(cwd);
  write("game/package.json", '{"type": "module"}');
  const tarball = join(packages, readdirSync(packages).find((name) => name.startsWith("tidepool-client-")));
  execFileSync("npm", ["install", "--no-audit", "--no-fund", tarball, "vite@8", "typescript@5.9.3", "three@0.188.0", "@types/three@0.188.0"], { cwd });
  const block = (language) => new RegExp("```" + language + "\n([^`]*)```").exec(readFileSync(join(root, "docs/web.md"), "utf8"))[1];
  const main = block("ts").replace("ws://127.0.0.1:7778", server.url);
  write("game/index.html", block("html"));
  write("game/main.ts", main);
  ctl("generate", "typescript", "--admin", server.admin, "--out", join(cwd, "arena.ts"));
  ctl("generate", "typescript", join(root, "tests/bindings/kit.toml"), "--out", join(cwd, "kit.ts"));
  write("game/typo.ts", main.replace("fields.health", "fields.helth"));
  const { stdout } = spawnSync(tool("tsc"), ["--noEmit", "--strict", "--target", "es2022", "--module", "preserve", "main.ts", "kit.ts", "typo.ts"], { cwd });
  assert.match(String(stdout), /^typo.ts\S*: error TS2551: Property 'helth'[^\n]*\n$/);

  execFileSync(tool("vite"), ["build"], { cwd, stdio: "pipe" });
  for (const command of ["dev", "preview"]) {
    const port = await freePort();
    run(tool("vite"), [command, "--host", "127.0.0.1", "--port", String(port)], { cwd });
    const page = await until(() => open(`http://127.0.0.1:${port}/`).catch(() => {}));
    await until(async () => /^Health \d+$/.test(await page.title()));
    await page.close();
  }

  write("game/main.ts", main.replace(/^const client = .*$/m, block("js")));
  execFileSync(tool("vite"), ["build", "--base", "./"], { cwd, stdio: "pipe" });
  const key = join(folder, "own.key");
  ctl("keygen", key);
  const own = await startServer(["--key-file", key, "--web-root", join(cwd, "dist")]);
  const page = await open(ctl("token", "--key-file", key, "--invite", "--link", own.page));
  const inPlay = () => until(async () => /^Health \d+$/.test(await page.title()));
  await inPlay();
  await page.reload();
  await inPlay();
  assert.equal(own.ask("clients").clients.length, 1);
  await page.close();
});
