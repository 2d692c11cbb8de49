// The library: a folder of games, its pictures, its search, and a game's page.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "@playwright/test";
import { button, choose, hint, phone, TETRIS, test } from "./support.js";

const GAMES = 60;

/** Writes a collection, and gives it to the page as a folder. */
async function addCollection(page, testInfo) {
  const folder = testInfo.outputPath("games");
  const files = {
    "deep/down/BombJack.bas": "1 PAPER 2: CLS : FOR n=1 TO 704: PRINT CHR$ 137;: NEXT n: PAUSE 0",
    "manuals/bombjack.html": "<h1>Keys</h1><p>Q &lt;b&gt; jumps",
    "notes.doc": "",
  };
  for (let number = 1; number < GAMES; number++) files[`tapes/Game ${number} (1984)(Acme).tap`] = TETRIS;
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  await choose(page, "Library");
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Add a folder…").click();
  await (await chooser).setFiles(folder);
  await expect(page.locator("#menu-subtitle")).toHaveText(`${GAMES} games`);
}

const tile = (page, title) => page.locator("#menu-rows li", { hasText: title }).last();

test("a folder's games are all there after a reload, and the keyboard finds and plays one", async ({
  tetris: page,
}, testInfo) => {
  await addCollection(page, testInfo);
  await expect(tile(page, "Bomb Jack").locator("canvas")).toHaveAttribute("width", "256");
  await page.reload();
  await choose(page, "Library");
  await expect(page.locator("#menu-subtitle")).toHaveText(`${GAMES} games`);
  for (const key of ["ArrowDown", "ArrowRight"]) await page.keyboard.press(key);
  await expect(page.locator(".row:focus")).toContainText("Game 1");
  await page.keyboard.type("acme 59");
  await expect(page.locator(".row")).toHaveCount(1);
  await page.keyboard.press("Enter");
  await expect(page).toHaveTitle(/^Game 59/);
});

test.describe("on a phone", () => {
  test.use(phone(390, 664));

  test("a tap opens a game's page, whose instructions stay text", async ({ tetris: page }, testInfo) => {
    await addCollection(page, testInfo);
    await tile(page, "Bomb Jack").locator(".details").tap();
    await page.locator(".row", { hasText: "Instructions" }).tap();
    await expect(page.locator("#menu-text")).toHaveText("Keys\n\nQ <b> jumps");
    await button(page, "Back").tap();
    await page.locator(".row", { hasText: "Favourite" }).tap();
    await button(page, "Back").tap();
    await expect(page.locator(".heading")).toHaveText(["Continue playing", "Favourites", "All games", "More"]);
    await tile(page, "Game 7 ").locator(".row").tap();
    await expect(page).toHaveTitle(/^Game 7 /);
    await expect(hint(page)).toContainText("RUN 30");
  });
});
