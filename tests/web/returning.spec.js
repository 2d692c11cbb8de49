// Opening and coming back, the list of listings, and small things that must do what they show.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import {
  button,
  choose,
  downloaded,
  drop,
  hint,
  listing,
  messages,
  native,
  pick,
  run,
  SITE,
  screen,
  TETRIS,
  test,
  writeListing,
} from "./support.js";

const converted = (text, name) => native(["convert", "a.bas", name], { "a.bas": text }, [name]).files[name];
const listings = (page) => page.getByRole("combobox", { name: "Your listings" });

test("each tab's reload returns to its own game, where it was", async ({ tetris: page, context, site }) => {
  await pick(page, "keys.tap", converted("#autostart 1\n1 PAUSE 0: PRINT INKEY$;: GO TO 1", "keys.tap"));
  await expect(page).toHaveTitle(/keys/);
  await run(page, "wait 5s");
  await page.keyboard.type("xyz", { delay: 150 });
  await expect(screen(page)).toContainText("xyz");
  const other = await context.newPage();
  await other.goto(site.url);
  await expect(hint(other)).toContainText("RUN 30");
  await page.reload();
  await expect(page).toHaveTitle(/keys/);
  await expect(screen(page)).toContainText("xyz");
});

test("offline, a link opens the stored file, and leaves the address for another game", async ({ page, site }) => {
  site.files["sum.tap"] = converted("#autostart 1\n1 PRINT 6*7", "sum.tap");
  await page.goto(`${site.url}?open=sum.tap`);
  await expect(screen(page)).toContainText("42");
  await page.evaluate(() => navigator.serviceWorker.ready);
  site.stop();
  await page.reload();
  await expect(screen(page)).toContainText("42");
  await choose(page, "Tetris");
  await expect(page).toHaveURL(site.url);
});

test("a new version arrives by the service worker, and has the old one's saves", async ({
  tetris: page,
  context,
  site,
}) => {
  await run(page, "type PRINT 4321");
  await choose(page, "Saves", "Quick save");
  await page.evaluate(() => navigator.serviceWorker.ready);
  const old = readdirSync(SITE).find((name) => name.startsWith("assets-"));
  for (const name of readdirSync(join(SITE, old)))
    site.files[`assets-new/${name}`] = readFileSync(join(SITE, old, name));
  for (const name of ["index.html", "service-worker.js"]) {
    site.files[name] = readFileSync(join(SITE, name), "utf8").replaceAll(old, "assets-new");
  }
  await page.reload();
  const isWaiting = () =>
    page.evaluate(async () => (await (await navigator.serviceWorker.ready).update()).waiting !== null);
  await expect.poll(isWaiting).toBe(true);
  await page.close();
  const next = await context.newPage();
  await expect(async () => {
    await next.goto("about:blank");
    await next.goto(site.url);
    expect((await next.evaluate(() => caches.keys())).join()).not.toContain(old);
  }).toPass();
  site.stop();
  await next.reload();
  await expect(next.locator("script[src]")).toHaveAttribute("src", "assets-new/main.js");
  await choose(next, "Saves", "Quick load");
  await expect(screen(next)).toContainText("4321");
});

test("the arrows reach every listing, and two tabs see each other's without sharing one", async ({
  tetris: page,
  context,
  site,
}) => {
  const other = await context.newPage();
  await other.goto(site.url);
  await expect(listing(other)).toContainText("CIRCLE");
  for (const tab of [page, other]) await button(tab, "New").click();
  await writeListing(page, "10 REM one");
  await expect(listings(other)).toContainText("10 REM one");
  await writeListing(other, "10 REM two");
  for (const tab of [page, other]) {
    await expect(listings(tab).locator("option")).toHaveText([/two/, /one/, /Change this/]);
  }
  await expect(listing(page)).toHaveText("10 REM one");
  await listings(other).focus();
  for (const text of ["10 REM one", "CIRCLE"]) {
    await other.keyboard.press("ArrowDown");
    await expect(listing(other)).toContainText(text);
  }
});

test("a machine that is picked for a disk does not stick to the next tape", async ({ tetris: page }) => {
  await pick(page, "a.dsk", converted("10 PRINT 1", "a.dsk"));
  await choose(page, /^Machine/, "Pentagon");
  await expect(button(page, /^Machine/)).toContainText("Pentagon");
  await pick(page, "blocks.tap", TETRIS);
  await expect(button(page, /^Machine/)).toContainText("48K");
});

test("a good file opens beside a bad one, and a cut zip says so", async ({ tetris: page }) => {
  await drop(page, {
    "a.zip": Buffer.from("PK\x03\x04 and no more"),
    "b.tap": converted("#autostart 1\n1 PRINT 6*7", "b.tap"),
  });
  await expect(screen(page)).toContainText("42");
  await expect(messages(page)).toContainText("a.zip: the zip is damaged or cut short");
});

test("a row's help follows its value, and holding Esc only closes the menu", async ({ tetris: page }) => {
  await run(page, "type RUN 30", "wait-for Score");
  await choose(page, "Menu", "Controls");
  const help = page.locator("dialog .row small").first();
  const before = await help.textContent();
  await button(page, /^Player 1.*next/).click();
  await expect(help).not.toHaveText(before);
  await page.keyboard.press("Escape");
  await page.keyboard.down("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.locator("#screen").focus();
  await page.keyboard.down("Escape");
  await run(page, "wait 2s", "expect-not BREAK");
});

test("a WAV that is started during a GIF saves the GIF and records", async ({ tetris: page }) => {
  await choose(page, "Menu", "Capture", /GIF/);
  const gif = await downloaded(page, () => choose(page, "Menu", "Capture", /WAV/));
  await run(page, "wait 1s");
  const wav = await downloaded(page, () => choose(page, "Menu", "Capture", /WAV/));
  expect([gif.name, wav.name]).toEqual(["tetris-1.gif", "tetris-1.wav"]);
  expect(wav.bytes.length).toBeGreaterThan(48_000);
});

test("after a reload, Download lists the tape that SAVE wrote, and no empty one", async ({ tetris: page }) => {
  await run(page, 'type SAVE "mine"', "wait 10", "press enter", "wait-for 0 OK");
  await expect(messages(page)).toContainText("Kept in this browser");
  await page.reload();
  await choose(page, "Download");
  await expect(page.locator("dialog .row")).toHaveText([/picture/, /snapshot/, /mine.tap/]);
});
