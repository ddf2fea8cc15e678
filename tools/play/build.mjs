// Bundles the play page, with a compressed copy of each file. Usage: node build.mjs FOLDER
import { copyFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { argv } from "node:process";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const out = argv[2], sdk = resolve("../../client/bindings/web/dist");
rmSync(join(out, "licences"), { recursive: true, force: true });
buildSync({
  entryPoints: ["src/main.ts", "src/style.css"], outdir: out, bundle: true, minify: true, format: "esm", target: "es2022",
  // The paths in tsconfig.json lead to sources, which lack the WebAssembly module.
  tsconfigRaw: "{}",
  alias: { "@tidepool/client/three": join(sdk, "three.js"), "@tidepool/client": join(sdk, "index.js"), three: "./node_modules/three" },
});
copyFileSync("src/index.html", join(out, "index.html"));
copyFileSync(join(sdk, "tidepool.wasm"), join(out, "tidepool.wasm"));
cpSync(join(sdk, "licences"), join(out, "licences"), { recursive: true });
copyFileSync("node_modules/three/LICENSE", join(out, "licences/three.txt"));
for (const name of ["main.js", "tidepool.wasm", "style.css", "index.html"]) writeFileSync(join(out, `${name}.gz`), gzipSync(readFileSync(join(out, name)), { level: 9 }));
