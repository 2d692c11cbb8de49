// The editor, links that carry a program, and published pages.

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import {
  button,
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

const HOSTILE = `</title></script><!--<script>document.body.remove()</script>$& "é"`;

test("a mistake is marked as it is typed, and the mended listing runs", async ({ tetris: page }) => {
  await button(page, "New").click();
  await expect(listing(page)).toBeFocused();
  await page.keyboard.type('10 PRINT "£";: PRNT 6*7');
  await expect(page.locator(".cm-lintRange-error")).toHaveText("PRNT");
  await expect(page.locator("#verdict")).toHaveText("1 mistake");
  await page.locator("#findings button").click();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.type("I");
  await expect(page.locator("#verdict")).toHaveText("No mistakes");
  await button(page, "Run").click();
  await expect(screen(page)).toContainText("£42");
});

test("the example runs to its end, and Tetris can be taken from the Spectrum", async ({ tetris: page }) => {
  await expect(listing(page)).toContainText("CIRCLE");
  await button(page, "From Spectrum").click();
  await expect(listing(page)).toContainText("Score");
  await page.getByRole("combobox", { name: "Your listings" }).selectOption({ index: 1 });
  await listing(page).press("Control+Enter");
  await expect(screen(page)).toContainText("0 OK, 70:1");
});

test("a link runs its program for someone else, and costs them none of theirs", async ({
  tetris: page,
  browser,
  site,
}) => {
  await writeListing(page, '10 PRINT "<b>shared</b>"');
  await button(page, "Copy link").click();
  await expect(messages(page)).toContainText("link that runs this program");
  const other = await (await browser.newContext()).newPage();
  await other.goto(site.url);
  await writeListing(other, "10 REM my own");
  await other.goto("about:blank");
  await other.goto(page.url());
  await expect(screen(other)).toContainText("<b>shared</b>");
  await expect(listing(other)).toContainText("<b>shared</b>");
  await expect(other.getByRole("option", { name: "10 REM my own" })).toBeAttached();
  await other.goto(page.url().slice(0, -5));
  await expect(messages(other)).toContainText("may have been cut short");
});

test("a published game plays from disk with the network off, under any title", async ({ tetris: page, browser }) => {
  const path = await publish(page, { title: HOSTILE });
  expect(path).toMatch(/\/title-script-script-document-body-remove-script-é\.html$/);
  const { page: game, requests } = await openOffline(browser, path);
  await expect(hint(game)).toContainText("RUN 30");
  await expect(game).toHaveTitle(HOSTILE);
  await expect(game.getByRole("heading", { level: 1 })).toHaveText(HOSTILE);
  await game.evaluate(() => {
    window.AudioWorkletNode = new Proxy(AudioWorkletNode, {
      construct: (kind, given) => (window.worklet = new kind(...given)),
    });
  });
  await game.keyboard.type("RUN 30\n");
  await expect(screen(game)).toContainText("Score: 17");
  expect(await game.evaluate(() => window.worklet.context.state)).toBe("running");
  await expect(button(game, "Publish")).toHaveCount(0);
  await game.keyboard.press("o");
  await game.reload();
  await button(game, "Resume").click();
  await expect(screen(game)).toContainText("Score: 17");
  expect(requests).toEqual([game.url(), game.url()]);
});

test("a published listing starts by itself, with the author's touch keys", async ({ tetris: page, browser }) => {
  await writeListing(page, '10 PRINT AT 0,0;"</script>";IN 57342;",";IN 65278: GO TO 10');
  await button(page, "Run").click();
  const path = await publish(page, { title: "Mine", joystick: "Q A O P SPACE", keys: "z" });
  const { page: game } = await openOffline(browser, path, phone(360, 640));
  await expect(screen(game)).toContainText("</script>191,191");
  await (await fingers(game)).hold(pad("right"), key("Z"));
  await expect(screen(game)).toContainText("190,189");
});

test("a game published from a moment plays in a frame that may store nothing", async ({ tetris: page, site }) => {
  await page.keyboard.type("RUN 30\n");
  await expect(screen(page)).toContainText("Score: 0");
  const path = await publish(page, {
    title: "Framed",
    start: "From this moment",
    joystick: "None",
    keys: "o p q space",
  });
  site.files["game.html"] = readFileSync(path);
  site.files["host.html"] = '<iframe src="game.html" sandbox="allow-scripts" width="640" height="560"></iframe>';
  await page.goto(`${site.url}host.html`);
  const game = page.frameLocator("iframe");
  await expect(screen(game)).toContainText("Score: 0");
  await game.locator("#picture").click();
  await page.keyboard.press("Escape", { delay: 200 });
  await expect(screen(game)).toContainText("BREAK");
});
