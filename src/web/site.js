// Makes the site from the page's sources and the WebAssembly that `build` has compiled.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { Resvg } from "@resvg/resvg-js";
import { buildSync } from "esbuild";

const HERE = dirname(fileURLToPath(import.meta.url));
const ROOT = join(HERE, "../..");
const PARTS = join(ROOT, "target/web-parts");
const SITE = join(ROOT, "target/web");
/** Browsers of 2023 and later have all that the page uses. */
const BROWSERS = ["chrome111", "firefox115", "safari16.4"];

/** The npm packages whose code is in the site. @type {Set<string>} */
const packages = new Set();

/**
 * @param {string} entry
 * @param {Record<string, string>} define
 * @returns {Uint8Array}
 */
function bundle(entry, define = {}) {
  const { outputFiles, metafile } = buildSync({
    absWorkingDir: HERE,
    entryPoints: [entry],
    alias: { spectris: join(PARTS, "spectris.js") },
    bundle: true,
    define,
    format: entry.includes("service-worker") ? "iife" : "esm",
    metafile: true,
    minify: true,
    target: BROWSERS,
    write: false,
  });
  for (const input of Object.keys(metafile.inputs)) {
    const name = /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(input)?.[1];
    if (name) packages.add(name);
  }
  return Buffer.concat(outputFiles.map((file) => file.contents));
}

/**
 * The icon on a plain ground, with the margin that a phone may cut into.
 * @param {string} svg
 * @param {number} size
 * @returns {Uint8Array}
 */
function icon(svg, size) {
  const padded = svg.replace('viewBox="0 0 64 64"', 'viewBox="-16 -16 96 96"');
  const options = { background: "#d7d7d7", font: { loadSystemFonts: false } };
  return new Resvg(padded, { ...options, fitTo: { mode: "width", value: size } }).render().asPng();
}

/** @returns {string} */
function licences() {
  /** @param {string[]} path */
  const text = (...path) => readFileSync(join(...path), "utf8");
  const own = [...packages].sort().map((name) => `${name}\n\n${text(HERE, "node_modules", name, "LICENSE")}`);
  return [
    `spectris\n\n${text(ROOT, "LICENSE")}`,
    "Amstrad keeps the copyright of the ROMs, and has permitted them to be redistributed with emulators.\n",
    `These Rust crates are compiled in, each under the licence that follows its name.\n\n${text(PARTS, "crates.txt")}`,
    ...own,
  ].join(`\n${"-".repeat(80)}\n\n`);
}

const svg = readFileSync(join(ROOT, "src/ui/icon.svg"), "utf8");
const assets = {
  "spectris.wasm": readFileSync(join(PARTS, "spectris.wasm")),
  "main.js": bundle("page/main.ts"),
  "editor.js": bundle("page/editor.ts"),
  "worklet.js": bundle("worklet/worklet.ts"),
  "style.css": bundle("page/style.css"),
};
const page = readFileSync(join(HERE, "page/index.html"), "utf8");

// The assets' folder is named after its contents, so no cache can ever mix two versions.
const hash = createHash("sha256").update(page);
for (const bytes of Object.values(assets)) hash.update(bytes);
const folder = `assets-${hash.digest("hex").slice(0, 10)}`;

/** @type {Record<string, string | Uint8Array>} */
const files = {
  ...Object.fromEntries(Object.entries(assets).map(([name, bytes]) => [`${folder}/${name}`, bytes])),
  "index.html": page.replaceAll("ASSETS", folder).replace("ICON", `data:image/svg+xml,${encodeURIComponent(svg)}`),
  "manifest.json": readFileSync(join(HERE, "page/manifest.json")),
  "icon-192.png": icon(svg, 192),
  "icon-512.png": icon(svg, 512),
  "licences.txt": licences(),
};
const define = { FILES: JSON.stringify(Object.keys(files)), VERSION: JSON.stringify(folder) };
files["service-worker.js"] = bundle("service-worker/service-worker.ts", define);

rmSync(SITE, { recursive: true, force: true });
mkdirSync(join(SITE, folder), { recursive: true });
let size = 0;
for (const [name, contents] of Object.entries(files)) {
  writeFileSync(join(SITE, name), contents);
  size += gzipSync(contents).length;
}
console.log(`The site is in target/web. It is ${Math.round(size / 1000)} KB gzipped.`);
