// The page in Safari's engine, and in a window that is really hidden.

import { mkdirSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { test as base, publish } from "./support.js";
import { ENTER, startWebKit } from "./webkit.js";

const test = base.extend({
  safari: async ({ site }, use, info) => {
    mkdirSync(info.outputPath("home"));
    const safari = await startWebKit(info.outputPath("home"));
    try {
      await safari.open(site.url);
      await safari.shows("#hint", "RUN 30");
      await use(safari);
    } finally {
      safari.stop();
    }
  },
});

test("WebKit plays the first minute, and keeps a save across a reload", async ({ safari }) => {
  await safari.type(`run 30${ENTER}`);
  await safari.shows("#screen-text", "Score: 0");
  await safari.type(" ");
  await expect.poll(() => safari.evaluate("return spectris.run(['text'])")).toMatch(/Score: [1-9]/);
  await safari.evaluate("spectris.run(['press caps+space 1s', 'wait-for BREAK', 'type PRINT 4321'])");
  await safari.click("button", "Saves");
  await safari.click("dialog .row", "Quick save");
  await safari.shows("#messages", "aved");
  await safari.evaluate("spectris.run(['type CLS'])");
  await safari.send("/refresh");
  await safari.shows("#hint", "RUN 30");
  await safari.click("button", "Saves");
  await safari.click("dialog .row", "Quick load");
  await safari.shows("#screen-text", "4321");
});

test("WebKit plays a published page from disk", async ({ safari, tetris: page }) => {
  await safari.open(pathToFileURL(await publish(page, { title: "Blocks" })).href);
  await safari.shows("#name", "Blocks");
  await safari.shows("#hint", "RUN 30");
  await safari.type(`run 30${ENTER}`);
  await safari.shows("#screen-text", "Score: 0");
});

test("a hidden window stands still, and one that loads hidden still offers to recover a program", async ({
  safari,
  site,
}) => {
  const frame = () => safari.evaluate("return spectris.run(['print frame'])");
  await safari.evaluate("spectris.run(['type 5 REM mine', 'wait 3s'])");
  await safari.send("/window/minimize");
  await expect.poll(() => safari.evaluate("return document.hidden")).toBe(true);
  const before = await frame();
  await new Promise((resolve) => setTimeout(resolve, 500));
  expect(await frame()).toBe(before);
  await safari.open(`${site.url}?again`);
  await expect.poll(() => safari.evaluate("return document.hidden && 'spectris' in window")).toBe(true);
  await safari.send("/window/maximize");
  await safari.shows("#messages", "a program that you did not save");
});
