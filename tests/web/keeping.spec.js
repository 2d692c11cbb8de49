// What survives a reload, a closed tab, a second tab, and a browser that will not store.

import { expect } from "@playwright/test";
import { button, choose, hint, listing, messages, pick, run, screen, TETRIS, test } from "./support.js";

test("settings, saves, files and the listing survive a reload", async ({ tetris: page }) => {
  await pick(page, "blocks.tap", TETRIS);
  await expect(page).toHaveTitle(/blocks/);
  await run(page, "wait-for 0 OK", "type PRINT 4321");
  await choose(page, "Saves", "Save in a slot", "Slot 2");
  await page.getByRole("slider", { name: "Volume" }).fill("35");
  await listing(page).fill('10 PRINT "half');
  await page.reload();
  await expect(page.getByRole("slider", { name: "Volume" })).toHaveValue("35");
  await expect(listing(page)).toHaveText('10 PRINT "half');
  await choose(page, "Recent", "blocks.tap");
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
    await tab.waitForTimeout(1000);
  }
  await listing(page).fill("10 REM in both");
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
  await choose(page, "Recent", "large.tap");
  await expect(page).toHaveTitle(/large/);
});
