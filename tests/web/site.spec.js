// The site as a whole: its size, working offline, and being usable by everyone.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { button, choose, hint, listing, SITE, screen, test, writeListing } from "./support.js";

test("it is under 2.5 MB gzipped", () => {
  const files = readdirSync(SITE, { recursive: true, withFileTypes: true }).filter((it) => it.isFile());
  expect(files.map((it) => it.name)).toContain("spectris.wasm");
  const sizes = files.map((it) => gzipSync(readFileSync(join(it.parentPath, it.name))).length);
  expect(sizes.reduce((all, size) => all + size)).toBeLessThan(2_500_000);
});

test("it can be installed, and then works with the server gone", async ({ playwright, launchOptions, site }) => {
  // A private window may install nothing.
  const context = await playwright.chromium.launchPersistentContext(test.info().outputPath("profile"), launchOptions);
  const page = await context.newPage();
  await page.goto(site.url);
  await page.evaluate(() => navigator.serviceWorker.ready);
  const session = await context.newCDPSession(page);
  expect((await session.send("Page.getAppManifest")).data).toContain("standalone");
  expect(await session.send("Page.getInstallabilityErrors")).toEqual({ installabilityErrors: [] });
  site.stop();
  await session.send("Network.clearBrowserCache");
  await page.goto(`${site.url}?open=tetris-modern.tap`);
  await expect(screen(page)).toContainText("ONE PLAYER");
  await page.goto(site.url);
  await expect(hint(page)).toContainText("RUN 30");
  await expect(listing(page)).toContainText("CIRCLE");
  await context.close();
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing wrong in the ${colorScheme} theme`, async ({ tetris: page }) => {
    const check = async () => {
      const { violations, passes } = await new AxeBuilder({ page }).analyze();
      expect(violations.map(({ id, nodes }) => [id, nodes.map((node) => node.failureSummary + node.html)])).toEqual([]);
      expect(passes.length).toBeGreaterThan(10);
    };
    await page.emulateMedia({ colorScheme });
    await writeListing(page, "10 PRNT 1");
    await expect(page.locator("#verdict")).toHaveText("1 mistake");
    for (const name of ["Keyboard", "Joystick"]) {
      await button(page, name).click();
      await check();
    }
    for (const path of [
      ["Menu", "Options"],
      ["Saves", "Save in a slot"],
      ["Library"],
      ["Download", "A snapshot"],
      ["Publish"],
    ]) {
      await choose(page, ...path);
      await expect(page.getByRole("dialog")).toBeVisible();
      await check();
      await button(page, "Close").click();
    }
  });
}
