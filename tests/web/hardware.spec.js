// The printer's paper and a Timex's wide screen, in the page.

import { expect } from "@playwright/test";
import { choose, downloaded, drop, run, test } from "./support.js";

test("the paper comes out beside the picture, and is downloaded as text", async ({ tetris: page }) => {
  const paper = page.getByRole("img", { name: "The printer’s paper" });
  await expect(paper).toBeHidden();
  await page.keyboard.type('LPRINT "on paper"\n');
  await expect(paper).toBeVisible();
  const picture = await page.locator("#picture").boundingBox();
  expect(picture.x + picture.width).toBeLessThanOrEqual((await paper.boundingBox()).x);
  await run(page, "wait-for 0 OK");
  const text = await downloaded(page, () => choose(page, "Menu", "Capture", "Save the printout as text"));
  expect(text.bytes.toString()).toBe("on paper\n");
  await choose(page, "Menu", "Capture", "Tear off the printout");
  await expect(paper).toBeHidden();
});

test("a screen of 512 pixels across has no pixel that is a mix of two", async ({ tetris: page }) => {
  // Every other pixel is ink, and the last byte asks for black on white.
  await drop(page, { "a.scr": Buffer.concat([Buffer.alloc(12288, 0x55), Buffer.from([6])]) });
  const middleRow = () =>
    page.locator("#picture").evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, canvas.height / 2, canvas.width, 1);
      const reds = [...data.filter((_, index) => index % 4 === 0)];
      return { edges: reds.filter((red, x) => x > 0 && red !== reds[x - 1]).length, levels: new Set(reds).size };
    });
  await expect.poll(middleRow).toEqual({ edges: 512, levels: 2 });
});
