// Publishing and links give what is on show.

import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { expect } from "@playwright/test";
import {
  button,
  choose,
  downloaded,
  expectAllToFit,
  fingers,
  hint,
  key,
  listing,
  messages,
  openOffline,
  pad,
  phone,
  publish,
  screen,
  test,
  writeListing,
} from "./support.js";

const preview = (page) => page.frameLocator("#publish-preview iframe");
const keysField = (page) => page.getByRole("textbox", { name: "Keys" });

test("a listing that was never run is what is previewed and published", async ({ tetris: page, browser }) => {
  await writeListing(page, "10 PRINT 6*7: GO TO 10+");
  await button(page, "Publish").click();
  await expect(page.locator("#publish-preview")).toContainText("Line 10 has a mistake");
  await button(page, "Close").click();
  await writeListing(page, "10 PRINT 6*7: PAUSE 0");
  await button(page, "Publish").click();
  await keysField(page).fill("z x");
  await expect(screen(preview(page))).toContainText("42");
  await expect(preview(page).locator(".own button")).toHaveText(["Z", "X"]);
  await expect(keysField(page)).toBeFocused();
  await button(page, "Close").click();
  const { page: game } = await openOffline(browser, await publish(page, { title: "Mine" }));
  await expect(screen(game)).toContainText("42");
});

test("closing the dialog does not undo what the user does straight afterwards", async ({ tetris: page }) => {
  /** Closes the dialog, calls a method of another element at once, and waits for the dialog's own event. */
  const closeAnd = (selector, method) =>
    page.evaluate(
      ([selector, method]) =>
        new Promise((resolve) => {
          document.querySelector("#publisher").addEventListener("close", () => resolve(), { once: true });
          document.querySelector("#publish-close").click();
          document.querySelector(selector)[method]();
        }),
      [selector, method],
    );
  await expect(listing(page)).toBeVisible();
  await button(page, "Publish").click();
  await closeAnd("#publish", "click");
  await expect(hint(preview(page))).toContainText("RUN 30");
  await expect(button(page, "Pause")).toHaveAttribute("aria-pressed", "true");
  await closeAnd(".cm-content", "focus");
  await expect(listing(page)).toBeFocused();
  await expect(button(page, "Pause")).toHaveAttribute("aria-pressed", "false");

  await button(page, "Publish").click();
  await expect(button(page, "Pause")).toHaveAttribute("aria-pressed", "true");
  await page.keyboard.press("Escape");
  await expect(page.locator("#publisher")).toBeHidden();
  await expect(button(page, "Pause")).toHaveAttribute("aria-pressed", "false");
});

test("the form is kept for each game, refuses words for keys, and saves once", async ({ tetris: page }) => {
  await button(page, "Publish").click();
  await page.getByLabel("Title", { exact: true }).fill("Blocks");
  await keysField(page).fill("left right");
  await expect(page.locator("#publish-preview")).toContainText("is the joystick's");
  await keysField(page).fill("m");
  const names = [];
  page.on("download", (download) => names.push(download.suggestedFilename()));
  await downloaded(page, () => button(page, "Save the page").dblclick());
  await button(page, /^Modern/).click();
  await expect(screen(page)).toContainText("ONE PLAYER");
  await button(page, "Publish").click();
  await expect(keysField(page)).toHaveValue("Q X ENTER");
  await choose(page, "Close");
  await choose(page, "Tetris");
  await expect(hint(page)).toContainText("RUN 30");
  await button(page, "Publish").click();
  await expect(page.getByLabel("Title", { exact: true })).toHaveValue("Blocks");
  await expect(keysField(page)).toHaveValue("m");
  expect(names).toEqual(["Blocks.html"]);
});

test("a published Tetris has the keyboard and then the stick, and offers no other game", async ({
  tetris: page,
  browser,
}) => {
  const { page: game } = await openOffline(browser, await publish(page, { title: "Tetris" }), phone(390, 664));
  await expect(hint(game)).toContainText("RUN 30");
  await (await fingers(game)).tap("R U N SPACE 3 0");
  await game.locator(`${key("ENTER")}:visible`).tap();
  await expect(game.locator(pad("a"))).toBeVisible();
  await choose(game, "Menu");
  await expect(game.locator("dialog .row").first()).toBeVisible();
  await expect(game.locator("dialog .row", { hasText: /^(Library|Open)/ })).toHaveCount(0);
  await game.locator("dialog .row", { hasText: "Tape and disk" }).click();
  await game
    .locator("dialog .row", { hasText: /^Change/ })
    .first()
    .click();
  await expect(game.locator("#menu-title")).not.toHaveText("Tape and disk");
  await expect(button(game, "Choose a file…")).toBeHidden();
  await expect(game.locator("dialog")).not.toContainText("built in");
});

test("every choice of controls fits every phone, upright and sideways", async ({ tetris: page, browser }) => {
  await writeListing(page, "10 PAUSE 0: GO TO 10");
  const twelve = "SYMBOL ENTER SPACE CAPS a b c d e f g h".split(" ");
  for (const [joystick, count] of [
    ["Kempston", 4],
    ["Kempston", 8],
    ["Kempston", 12],
    ["None", 3],
    ["None", 12],
  ]) {
    const path = await publish(page, {
      title: "A long title for a narrow phone",
      joystick,
      keys: twelve.slice(0, count).join(" "),
    });
    const { page: game } = await openOffline(browser, path, phone(390, 664));
    await expect(game.locator(".own button:visible")).toHaveCount(count);
    for (const [width, height] of [
      [390, 664],
      [375, 553],
      [320, 480],
      [480, 320],
      [568, 320],
      [844, 340],
    ]) {
      await game.setViewportSize({ width, height });
      await expectAllToFit(game, `${joystick} and ${count} keys at ${width}x${height}`);
    }
    await game.context().close();
  }
});

test("no link is made of a listing that cannot run, and one with mistakes opens the editor on them", async ({
  tetris: page,
  site,
}) => {
  for (const [text, cause] of [
    ["", "no lines"],
    ["10 CLS\n20 PRNT 1", "Line 20 has a mistake"],
  ]) {
    await writeListing(page, text);
    await button(page, "Copy link").click();
    await expect(messages(page)).toContainText(cause);
    expect(page.url()).toBe(site.url);
  }
  await page.setViewportSize({ width: 390, height: 664 });
  await page.goto("about:blank");
  await page.goto(`${site.url}#basic=${deflateSync("10 PRNT 7").toString("base64url")}`);
  await expect(listing(page)).toHaveText("10 PRNT 7");
  await expect(messages(page)).toContainText("Line 10 has a mistake");
  await expect(page).not.toHaveTitle(/tetris/i);
  await choose(page, "Tetris");
  await expect(page).toHaveURL(site.url);
});

test("a published page starts with the keys that were found", async ({ tetris: page, browser }) => {
  await writeListing(
    page,
    `10 LET x=15: PRINT "Ready": PAUSE 100: CLS
20 PRINT AT 10,x;" O ": PAUSE 4: LET k$=INKEY$
30 LET x=x+(k$="l" AND x<29)-(k$="k" AND x>0): GO TO 20`,
  );
  await button(page, "Run").click();
  await expect(hint(page)).toContainText(/(?<!Keys: )K L/);
  const path = await publish(page, { title: "Found" });
  const { game } = JSON.parse(/id="cargo">(.*?)<\/script>/s.exec(readFileSync(path, "utf8"))[1]);
  expect(game.found).toMatch(/k.*l/is);
  const { page: player } = await openOffline(browser, path, phone(390, 664));
  await choose(player, "Menu", "Controls");
  await expect(player.locator("dialog .row").first()).toContainText("left K, right L");
});
