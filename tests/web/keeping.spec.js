// What survives a reload, a closed tab, a second tab, and a browser that will not store.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import {
  button,
  choose,
  downloaded,
  hint,
  listing,
  messages,
  native,
  pick,
  ROOT,
  restartFromLibrary,
  run,
  screen,
  TETRIS,
  test,
  writeListing,
} from "./support.js";

const rows = (page) => page.locator("dialog .row");
const converted = (text, name) => native(["convert", "a.bas", name], { "a.bas": text }, [name]).files[name];
const described = (name, bytes) => native(["info", name], { [name]: bytes }).printed;

/** The files in the page's database whose paths start with `folder`. */
const stored = (page, folder) =>
  page.evaluate(async (folder) => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const connection = await done(indexedDB.open("spectris"));
    const files = await done(connection.transaction("files").objectStore("files").getAll());
    connection.close();
    return files
      .filter((file) => file.path.startsWith(folder))
      .map((file) => ({ path: file.path, text: new TextDecoder().decode(file.bytes) }));
  }, folder);
const storedText = async (page, folder) => (await stored(page, folder)).map((file) => file.text).join();
const storedPaths = async (page, folder) => (await stored(page, folder)).map((file) => file.path).join();

test("settings, saves, files and the listing survive a reload", async ({ tetris: page }) => {
  await pick(page, "blocks.tap", TETRIS);
  await expect(page).toHaveTitle(/blocks/);
  await run(page, "wait-for 0 OK", "type PRINT 4321");
  await choose(page, "Saves", "Save in a slot", "Slot 2");
  await page.getByRole("slider", { name: "Volume" }).fill("35");
  await writeListing(page, '10 PRINT "half');
  await page.reload();
  await expect(page.getByRole("slider", { name: "Volume" })).toHaveValue("35");
  await expect(listing(page)).toHaveText('10 PRINT "half');
  await restartFromLibrary(page, "blocks.tap");
  await choose(page, "Saves", "Load from a slot", "Slot 2");
  await expect(screen(page)).toContainText("4321");
});

test("a line that was entered just before the tab closed can be recovered", async ({ tetris: page, context, site }) => {
  await page.keyboard.type("5 REM last words\n");
  await page.close();
  const next = await context.newPage();
  await next.goto(site.url);
  await button(next, "Recover").click();
  await expect(messages(next)).toContainText("Recovered");
  await next.keyboard.type("LIST\n");
  await expect(screen(next)).toContainText("last words");
});

test("two tabs do not write over each other's programs", async ({ tetris: page, context, site }) => {
  const other = await context.newPage();
  await other.goto(site.url);
  await expect(hint(other)).toContainText("RUN 30");
  for (const [tab, line] of [
    [page, "1 REM one"],
    [other, "1 REM two"],
  ]) {
    await run(tab, `type ${line}`);
    await expect.poll(() => storedText(tab, "/.data/unsaved/")).toContain(line);
  }
  await writeListing(page, "10 REM in both");
  await expect(listing(other)).toHaveText("10 REM in both");
  await Promise.all([other.close(), page.reload()]);
  await choose(page, "Saves", "Unsaved programs");
  await expect(page.locator("dialog .row")).toHaveText([/two/, /one/]);
});

test("with storage forbidden, the page says so and plays on", async ({ page, site }) => {
  await page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("The operation is insecure.", "SecurityError");
    };
  });
  await page.goto(site.url);
  await expect(page.getByRole("alert")).toContainText("does not let the page store");
  await expect(hint(page)).toContainText("RUN 30");
  await choose(page, "Saves", "Quick save");
  await page.keyboard.type("RUN 30\n");
  await expect(screen(page)).toContainText("Score");
  await choose(page, "Saves", "Quick load");
  await expect(screen(page)).toContainText("0 OK");
});

test("with storage full, the page says so, plays on, and catches up when there is room", async ({
  page,
  site,
  context,
}) => {
  const session = await context.newCDPSession(page);
  const origin = new URL(site.url).origin;
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 300_000 });
  await page.goto(site.url);
  await expect(hint(page)).toContainText("RUN 30");
  const noise = Buffer.from(Array.from({ length: 2_000_000 }, (_, at) => Math.imul(at, at * 2654435761) >>> 24));
  const block = (at) => Buffer.concat([Buffer.from([0x10, 0x27]), noise.subarray(at * 10_000, (at + 1) * 10_000)]);
  await pick(page, "large.tap", Buffer.concat([TETRIS, ...Array.from({ length: 200 }, (_, at) => block(at))]));
  await expect(page.getByRole("alert")).toContainText("storage is full");
  await run(page, "wait-for 0 OK", "type RUN 30", "wait-for Score");
  await session.send("Storage.overrideQuotaForOrigin", { origin });
  await choose(page, "Saves", "Quick save");
  await expect(page.getByRole("alert")).toBeHidden();
  await page.reload();
  await restartFromLibrary(page, "large.tap");
  await expect(page).toHaveTitle(/large/);
});

test("all that the second release stored is still offered, and none of it is deleted", async ({ page, site }) => {
  const files = JSON.parse(gunzipSync(readFileSync(join(ROOT, "tests/released/second/database.json.gz"))));
  site.files["empty.html"] = "<!doctype html>";
  await page.goto(`${site.url}empty.html`);
  await page.evaluate(async (files) => {
    const open = indexedDB.open("spectris", 1);
    open.onupgradeneeded = () => {
      const store = open.result.createObjectStore("files", { keyPath: "path" });
      for (const { path, modified, base64 } of files) {
        store.put({ path, modified, bytes: Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)) });
      }
    };
    await new Promise((resolve) => open.addEventListener("success", resolve));
    open.result.close();
  }, files);
  await page.goto(site.url);
  await expect(page.getByRole("slider", { name: "Volume" })).toHaveValue("35");
  await expect(listing(page)).toHaveText('10 PRINT "in the editor"');
  await choose(page, "Saves", "Quick load");
  await expect(screen(page)).toContainText("bundled quick");

  await restartFromLibrary(page, "tape.tap");
  for (const [row, text] of [
    ["Slot 2", "slot two"],
    ["Quick save", "quick"],
    ["Where you left off", "left here"],
  ]) {
    await choose(page, "Saves", "Load from a slot", row);
    await expect(screen(page)).toContainText(text);
  }
  await choose(page, "Menu", "Controls");
  await expect(rows(page).first()).toContainText("Q A O P SPACE");
  await page.locator("#menu-close").click();

  await restartFromLibrary(page, "disk.dsk");
  await expect(page).toHaveTitle(/disk/);
  await run(page, "wait-for 0 OK", "type CAT", "wait-for MONDAY");
  await button(page, "Download").click();
  await expect(rows(page)).toContainText(["disk.dsk", "mine.tap"]);
  const paths = await storedPaths(page, "/");
  for (const { path } of files) expect(paths).toContain(path);
});

test("a second file of the same name has saves of its own", async ({ tetris: page }) => {
  const games = ["10 REM A", "10 REM B"].map((text) => converted(text, "game.tap"));
  for (const [number, game] of games.entries()) {
    await pick(page, "game.tap", game);
    await expect(messages(page)).toContainText("Opened game.tap");
    await run(page, "wait-for 0 OK");
    await page.keyboard.type(`CLS: PRINT ${number + 1}*1111\n`);
    await expect(screen(page)).toContainText(`${(number + 1) * 1111}`);
    await choose(page, "Saves", "Quick save");
    await expect(messages(page)).toContainText("Saved");
  }
  await pick(page, "renamed.tap", games[0]);
  await button(page, "Resume").click();
  await expect(screen(page)).toContainText("1111");
  await choose(page, "Saves", "Load from a slot");
  await expect(rows(page)).toHaveText([/Where you left off/, /Quick save/, /other games/]);
});

test("a double click does not act on the menu that its first click opens", async ({ tetris: page }) => {
  for (const delay of [0, 80]) {
    await button(page, "Saves").click();
    await rows(page).filter({ hasText: "Save in a slot" }).dblclick({ delay });
    await expect(rows(page)).toHaveText(Array(6).fill(/empty/));
    await page.locator("#menu-close").click();
    await button(page, "Saves").dblclick({ delay });
    await expect(page.locator("#menu-title")).toHaveText("Saves");
    await page.locator("#menu-close").click();
  }
  expect(await stored(page, "/.data/games/")).toEqual([]);
});

test("a connection that the browser has closed is opened again, and the save is stored", async ({ page, site }) => {
  await page.addInitScript(() => {
    const transaction = IDBDatabase.prototype.transaction;
    IDBDatabase.prototype.transaction = function (...parts) {
      window.connection = this;
      return transaction.apply(this, parts);
    };
  });
  await page.goto(site.url);
  await run(page, "wait-for 0 OK", "type PRINT 4321");
  await page.evaluate(() => window.connection.close());
  await choose(page, "Saves", "Quick save");
  await expect.poll(() => storedPaths(page, "/.data/games/")).toContain("_quick_");
  await expect(page.getByRole("alert")).toBeHidden();
  await page.reload();
  await choose(page, "Saves", "Quick load");
  await expect(screen(page)).toContainText("4321");
});

test("an old version stays in the database for as long as its successor cannot be stored", async ({ tetris: page }) => {
  await pick(page, "game.dsk", converted("10 REM", "game.dsk"));
  await expect(page).toHaveTitle(/game/);
  await run(page, "wait-for 0 OK", 'type SAVE "a:one"', "wait 10s");
  await expect.poll(() => storedText(page, "/.data/games/")).toContain("ONE     ");
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("There is no room.", "QuotaExceededError");
    };
  });
  await run(page, 'type SAVE "a:two"', "wait 10s");
  await expect(page.getByRole("alert")).toContainText("storage is full");
  await page.reload();
  await restartFromLibrary(page, "game.dsk");
  await expect(page).toHaveTitle(/game/);
  await run(page, "wait-for 0 OK", "type CAT", "wait-for ONE");
});

test("Download gives the newest disk, and keeps it", async ({ tetris: page }) => {
  await choose(page, /Machine/, "Spectrum +3");
  await choose(page, "Menu", "Tape and disk", "Blank disk");
  await run(page, "wait 3s", "type 10 REM", 'type SAVE "a:one"', "wait 10s");
  await expect.poll(() => storedPaths(page, "/tetris")).toBe("/tetris.dsk");
  await page.reload();
  await restartFromLibrary(page, "tetris.dsk");
  await expect(page).toHaveTitle(/tetris.dsk/);
  await run(page, "wait-for 0 OK", 'type SAVE "a:two"', "wait 10s");
  for (const row of ["tetris.dsk", "The disk in the drive", "tetris.dsk"]) {
    const { name, bytes } = await downloaded(page, () => choose(page, "Download", row));
    expect(described(name, bytes)).toMatch(/ONE.*TWO/s);
  }
});

test("a recording outlives its tab, as far as it got", async ({ tetris: page, context, site }) => {
  await choose(page, "Menu", "Capture", "Record a WAV");
  await run(page, "wait 3s");
  await expect.poll(() => storedPaths(page, "/.pieces/")).toContain("00000003");
  await page.close();
  const next = await context.newPage();
  await next.goto(site.url);
  for (let time = 0; time < 2; time++) {
    const { bytes } = await downloaded(next, () => choose(next, "Download", "tetris-1.wav"));
    // A WAV's header gives the length of all that follows its first eight bytes.
    expect(bytes.readUInt32LE(4)).toBe(bytes.length - 8);
    expect(bytes.length).toBeGreaterThan(2.5 * 48_000 * 2);
    await next.reload();
  }
});
