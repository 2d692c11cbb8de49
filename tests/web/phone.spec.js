// A phone is enough, however small it is.

import { expect } from "@playwright/test";
import {
  button,
  expectAllToFit,
  fingers,
  hint,
  key,
  listing,
  phone,
  run,
  screen,
  test,
  writeListing,
} from "./support.js";

test.use(phone(390, 664));

test("no control is cut off or covered, from 320 pixels up", async ({ tetris: page }) => {
  const upright = [
    [320, 480],
    [320, 568],
    [375, 553],
    [390, 664],
    [600, 900],
    [820, 1100],
  ];
  const sideways = [
    [480, 320],
    [568, 320],
    [599, 340],
    [600, 340],
    [667, 331],
    [844, 340],
    [1024, 700],
  ];
  for (const name of [null, "Joystick", "BASIC"]) {
    if (name) await button(page, name).tap();
    if (name === "BASIC") await button(page, "Done").tap();
    for (const [width, height] of [...upright, ...sideways]) {
      await page.setViewportSize({ width, height });
      await expectAllToFit(page, `${name} at ${width}x${height}`);
    }
    await page.setViewportSize({ width: 390, height: 664 });
  }
});

test("the keys show the extended keywords, and one finger breaks", async ({ tetris: page }) => {
  const { tap } = await fingers(page);
  await run(page, "type NEW", "wait 2s");
  await expect(hint(page)).toContainText("CAPS, SYMBOL shows more keywords");
  const sine = page.locator(`${key("Q")} .above`);
  await expect(sine).toBeHidden();
  await tap("CAPS SYMBOL");
  await expect(sine).toBeVisible();
  await expect(sine).toHaveText("SIN");
  await tap("Q");
  await expect(screen(page)).toContainText("SIN");
  await expect(sine).toBeHidden();
  await run(page, "reset", "type 1 GO TO 1", "type RUN");
  await expect(hint(page)).toContainText("BREAK");
  await button(page, "BREAK").tap();
  await expect(screen(page)).toContainText("BREAK into program");
});

test("the editor has the screen while its keyboard is up, and Run gives it back", async ({ tetris: page }) => {
  await button(page, "BASIC").tap();
  await writeListing(page, "10 PRINT 6*7");
  await page.setViewportSize({ width: 390, height: 400 });
  await expect.poll(async () => (await page.locator("#editor").boundingBox()).height).toBeGreaterThan(280);
  await button(page, "Run").tap();
  await page.setViewportSize({ width: 390, height: 664 });
  await expect(screen(page)).toContainText("42");
  await expect(listing(page)).toBeHidden();
  await expect(page.locator(`.rubber${key("ENTER")}`)).toBeInViewport({ ratio: 1 });
});

test("the sound is declared as playback, which a silent switch does not mute", async ({ page, site }) => {
  await page.addInitScript(() => Object.assign(navigator, { audioSession: { type: "auto" } }));
  await page.goto(site.url);
  await expect(hint(page)).toContainText("RUN 30");
  await page.locator("#picture").tap();
  await expect.poll(() => page.evaluate(() => navigator.audioSession.type)).toBe("playback");
});
