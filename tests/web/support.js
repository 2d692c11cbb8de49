// A server for the built site, and what the tests do as a player would.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { test as base, expect } from "@playwright/test";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const SITE = join(ROOT, "target/web");
export const TETRIS = readFileSync(join(ROOT, "tapes/tetris.tap"));
export const QUIET_FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-quic",
  "--disable-sync",
];
export const phone = (width, height) => ({
  viewport: { width, height },
  isMobile: true,
  hasTouch: true,
  deviceScaleFactor: 2,
});

const FOLDER = "/some/sub folder/";
/** The server knows only the types that every server does. WebAssembly is not among them. */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".png": "image/png" };

/** Serves the site from a sub-folder, with no special header. A test can add `files` beside it. */
export async function serve() {
  const files = {};
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url, "http://localhost").pathname);
    const name = path.slice(FOLDER.length) || "index.html";
    try {
      if (!path.startsWith(FOLDER)) throw new Error("outside the folder");
      const body = files[name] ?? readFileSync(join(SITE, name));
      response.writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const stop = () => server.close().closeAllConnections();
  return { url: `http://localhost:${server.address().port}${encodeURI(FOLDER)}`, files, stop };
}

export const test = base.extend({
  /** Every test also fails on an uncaught error, or on a request to another site. */
  site: async ({ context }, use) => {
    const [site, faults] = [await serve(), []];
    context.on("weberror", (error) => faults.push(error.error().stack));
    context.on("request", (request) => {
      const url = request.url();
      if (!/^(data|blob|file):/.test(url) && !url.startsWith(site.url)) faults.push(url);
    });
    await use(site);
    site.stop();
    expect(faults).toEqual([]);
  },
  /** The page, with Tetris at the prompt. */
  tetris: async ({ page, site }, use) => {
    await page.goto(site.url);
    await expect(hint(page)).toContainText("RUN 30");
    await use(page);
  },
});

export const screen = (page) => page.locator("#screen-text");
export const hint = (page) => page.locator("#hint");
export const messages = (page) => page.locator("#messages");
export const button = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" });
export const listing = (page) => page.getByRole("textbox", { name: "BASIC listing" });

/**
 * Replaces the editor's text. Playwright's `fill` selects the old text behind the editor's back, and the editor
 * sometimes restores its own selection before the new text arrives.
 */
export async function writeListing(page, text) {
  // A click waits for any dialog to close, which `press` does not.
  await listing(page).click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  await page.keyboard.insertText(text);
}

/** Waits for the emulator to start. Until then, buttons do nothing and scripts cannot run. */
const started = (page) => expect(page.locator("#starting")).toBeHidden();

export async function run(page, ...steps) {
  await started(page);
  return page.evaluate((steps) => window.spectris.run(steps), steps);
}

/** The ROM's count of frames. */
export async function frames(page) {
  const bytes = (await run(page, "peek 23672 3")).trim().split(" ");
  return bytes.reduceRight((all, byte) => 256 * all + Number(byte), 0);
}

/** Clicks a button, and then a row of each menu that follows. */
export async function choose(page, first, ...rows) {
  await started(page);
  await button(page, first).click();
  for (const row of rows) await page.locator("dialog .row", { hasText: row }).first().click();
}

/** Finds a file in the library, and opens it from its start. */
export async function restartFromLibrary(page, name) {
  await choose(page, "Library");
  await page.getByRole("searchbox").fill(name);
  await expect(page.locator("#menu-rows .heading")).toHaveCount(0);
  await page.locator(".details").first().click();
  await page.locator("dialog .row", { hasText: "Play from the start" }).click();
}

export async function pick(page, name, bytes) {
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Open a file").click();
  await (await chooser).setFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(bytes) });
}

export async function drop(page, files) {
  const entries = Object.entries(files).map(([name, bytes]) => [name, [...Buffer.from(bytes)]]);
  const dataTransfer = await page.evaluateHandle((entries) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of entries) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, entries);
  await page.dispatchEvent("#picture", "drop", { dataTransfer });
}

export async function downloaded(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()), download };
}

/** Runs the native program on `files`. Returns what it prints, and those of `wanted` that it writes. */
export function native(words, files = {}, wanted = []) {
  const folder = mkdtempSync(join(tmpdir(), "spectris-"));
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
  const program = process.env.SPECTRIS ?? join(ROOT, "target/debug/spectris");
  try {
    const printed = execFileSync(program, words, { cwd: folder, stdio: "pipe" }).toString();
    return { printed, files: Object.fromEntries(wanted.map((name) => [name, readFileSync(join(folder, name))])) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const headless = (steps) => ["--headless", ...steps.flatMap((step) => ["-e", step])];

/** Fingers on a touch screen. `hold` puts one on each selector, and lifts all the others. */
export async function fingers(page) {
  const session = await page.context().newCDPSession(page);
  const down = new Map();
  let count = 0;
  const hold = async (...selectors) => {
    for (const [selector, point] of down) {
      if (selectors.includes(selector)) continue;
      down.delete(selector);
      await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [point] });
    }
    for (const selector of selectors.filter((it) => !down.has(it))) {
      const { x, y, width, height } = await page.locator(`${selector}:visible`).boundingBox();
      down.set(selector, { x: x + width / 2, y: y + height / 2, id: count++ });
      await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [...down.values()] });
    }
  };
  const tap = async (names) => {
    for (const name of names.split(" ")) {
      await hold(key(name));
      await hold();
    }
  };
  return { hold, tap };
}

export const key = (name) => `[data-control="key:${name}"]`;
export const pad = (name) => `[data-control="pad:${name}"]`;

export async function publish(page, { title, joystick, keys, start }) {
  await button(page, "Publish").click();
  await page.getByLabel("Title", { exact: true }).fill(title);
  if (start) await page.getByLabel(start).check();
  if (joystick) await page.getByRole("combobox", { name: "Joystick" }).selectOption({ label: joystick });
  if (keys) await page.getByRole("textbox", { name: "Keys" }).fill(keys);
  const { name, download } = await downloaded(page, () => button(page, "Save the page").click());
  const path = test.info().outputPath(name);
  await download.saveAs(path);
  return path;
}

/** Opens a file from disk, with the network off. `requests` gets all that the page asks for. */
export async function openOffline(browser, path, options = {}) {
  const context = await browser.newContext({ ...options, offline: true });
  const [page, requests] = [await context.newPage(), []];
  page.on("request", (request) => request.url().startsWith("data:") || requests.push(request.url()));
  page.on("console", (message) => message.type() === "error" && requests.push(message.text()));
  await page.goto(pathToFileURL(path).href);
  return { page, requests };
}

/** Waits until the layout has settled with every control in reach. */
export async function expectAllToFit(page, message) {
  await expect.poll(() => misfits(page), { message }).toEqual([]);
}

/** The visible controls that are cut off, too small to touch, or under another one. */
function misfits(page) {
  return page.locator("button:visible, select:visible, #picture:visible").evaluateAll((all) => {
    const faultOf = (element) => {
      const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
      if (left < -0.5 || top < -0.5 || right > innerWidth + 0.5 || bottom > innerHeight + 0.5) return "cut off";
      if (Math.min(width, height) < 28) return `${width}x${height}`;
      if (element.closest("#stage")) return undefined;
      const inset = element.closest("#stick, .fire") ? 0.5 : 0.15;
      const isCovered = [inset, 1 - inset].some(
        (share) => !element.contains(document.elementFromPoint(left + share * width, top + share * height)),
      );
      return isCovered ? "covered" : undefined;
    };
    const nameOf = (element) => element.ariaLabel ?? (element.textContent.trim() || element.id);
    return all.flatMap((element) => (faultOf(element) ? [`${nameOf(element)}: ${faultOf(element)}`] : []));
  });
}
