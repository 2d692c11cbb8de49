// Playing at a keyboard, and the controls round the picture.

import { expect } from "@playwright/test";
import { button, choose, downloaded, frames, headless, hint, messages, native, run, screen, test } from "./support.js";

/** Shows the half-row of keys from P to Y, and the Kempston joystick. */
const PORTS = ['type 1 PRINT AT 0,0;"keys ";IN 57342;" stick ";IN 31;" .": GO TO 1', "type RUN"];

test("RUN 30 plays Tetris, and SPACE drops a piece", async ({ tetris: page }) => {
  await page.keyboard.type("RUN 30\n");
  await expect(screen(page)).toContainText("Score: 0");
  await page.keyboard.type("oo ");
  // A piece that falls by itself scores 17.
  await expect(screen(page)).not.toContainText("Score: 0");
  expect(Number(/Score: (\d+)/.exec(await screen(page).textContent())[1])).toBeGreaterThan(17);
  const corner = () => document.querySelector("#picture").getContext("2d").getImageData(0, 0, 1, 1).data.join();
  expect(await page.evaluate(corner)).toBe("215,215,215,255");
});

test("each bundled game is a click away, and then has the keys", async ({ tetris: page }) => {
  await button(page, /^Modern/).click();
  await expect(screen(page)).toContainText("ONE PLAYER");
  await page.keyboard.press("1", { delay: 100 });
  await expect(screen(page)).toContainText("SCORE");
  await button(page, "Tetris").click();
  await expect(hint(page)).toContainText("RUN 30");
});

test("the browser keeps its own keys", async ({ tetris: page }) => {
  await page.evaluate(() => {
    window.taken = [];
    addEventListener("keydown", (event) => event.defaultPrevented && window.taken.push(event.key));
  });
  for (const keys of ["F1", "F6", "Control+l", "Control+Minus", "Meta+r", "Space", "Alt+p", "Tab"]) {
    await page.keyboard.press(keys);
  }
  expect(await page.evaluate(() => window.taken.filter((key) => key.length < 3 || key === "Tab"))).toEqual([" ", "p"]);
  await expect(button(page, "Pause")).toBeFocused();
  await expect(screen(page)).toContainText('"');
});

test("the arrows and the key above Tab work a Kempston", async ({ tetris: page }) => {
  await run(page, "type NEW", "wait 2s", ...PORTS);
  await expect(hint(page)).toContainText("right Ctrl fires");
  for (const key of ["ArrowRight", "Backquote"]) await page.keyboard.down(key);
  await expect(screen(page)).toContainText("stick 17 ");
});

test("a hidden tab stands still, and no key sticks", async ({ tetris: page }) => {
  const setHidden = (value) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  await run(page, "type NEW", "wait 2s", ...PORTS);
  await page.keyboard.down("p");
  await expect(screen(page)).toContainText("keys 190");
  await setHidden(true);
  const before = await frames(page);
  await page.waitForTimeout(500);
  expect(await frames(page)).toBe(before);
  await setHidden(false);
  await expect(screen(page)).toContainText("keys 191");
  await page.keyboard.down("o");
  await expect(screen(page)).toContainText("keys 189");
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await expect(screen(page)).toContainText("keys 191");
});

test("pause, rewind and fast-forward", async ({ tetris: page }) => {
  await button(page, "Fast-forward").hover();
  await page.mouse.down();
  await expect(page.locator("#marks")).toHaveText("Speed 1000%");
  await expect.poll(() => frames(page)).toBeGreaterThan(1000);
  await page.mouse.up();
  await button(page, "Pause").click();
  await expect(page.locator("#marks")).toHaveText("Paused");
  const before = await frames(page);
  await page.waitForTimeout(300);
  expect(await frames(page)).toBe(before);
  await button(page, "Rewind").focus();
  await page.keyboard.down("Enter");
  await expect.poll(() => frames(page)).toBeLessThan(before - 50);
});

test("the menus can be worked by the keyboard alone", async ({ tetris: page }) => {
  await button(page, /^Machine/).focus();
  await page.keyboard.press("Enter");
  await expect(button(page, /^48K Spectrum now/)).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(button(page, /^Machine/)).toHaveText(/128K/);

  await choose(page, "Menu", "Options");
  await page.locator(".row", { hasText: "Volume" }).focus();
  await page.keyboard.press("ArrowLeft");
  await expect(page.locator(".row", { hasText: "Volume" })).toContainText("80%");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog", { name: "spectris" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("slider", { name: "Volume" })).toHaveValue("80");
});

test("keys can be defined, by pressing them or by clicking", async ({ tetris: page }) => {
  await choose(page, "Menu", "Controls", "Define player 1");
  await expect(page.locator("#menu-request")).toBeFocused();
  await page.keyboard.type("ikjl");
  await page.locator("#menu-keys").getByRole("button", { name: "SPACE" }).click();
  await button(page, "Skip this one").click();
  await expect(page.locator(".row").first()).toContainText("I K J L SPACE");
});

test("full screen, and a paste", async ({ tetris: page, context }) => {
  await button(page, "Full screen").click();
  await expect(page.getByRole("heading", { name: "spectris" })).toBeHidden();
  await button(page, "Full screen").click();
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText("PRINT 6*7\n"));
  await page.keyboard.press("Control+v");
  await expect(screen(page)).toContainText("42");
});

test("a picture, a snapshot and what SAVE wrote can be downloaded", async ({ tetris: page }) => {
  const picture = await downloaded(page, () => choose(page, "Download", "A picture"));
  expect([picture.name, picture.bytes.toString("latin1", 1, 4)]).toEqual(["tetris-1.png", "PNG"]);

  await run(page, "type PRINT 1234");
  await choose(page, "Download", "A snapshot");
  const snapshot = await downloaded(page, () => button(page, "OK").click());
  expect(native([snapshot.name, ...headless(["text"])], { [snapshot.name]: snapshot.bytes }).printed).toContain("1234");

  await run(page, 'type SAVE "mine"', "wait 10", "press enter", "wait-for 0 OK");
  await expect(messages(page)).toContainText("Download has mine.tap");
  const tape = await downloaded(page, () => choose(page, "Download", "mine.tap"));
  expect(native(["list", tape.name], { [tape.name]: tape.bytes }).printed).toContain("RUN 30");
});

test("a gamepad plays", async ({ tetris: page }) => {
  await run(page, "type NEW", "wait 2s", ...PORTS);
  await page.evaluate(() => {
    const gamepad = {
      index: 0,
      axes: [-1, 0],
      buttons: Array.from({ length: 17 }, (_, at) => ({ pressed: at === 0 })),
    };
    navigator.getGamepads = () => [gamepad, null];
    dispatchEvent(Object.assign(new Event("gamepadconnected"), { gamepad }));
  });
  await expect(screen(page)).toContainText("stick 18 ");
});

for (const player of ["AudioWorkletNode", "AudioBufferSourceNode"]) {
  test(`the first key starts the sound, and an ${player} plays concert A`, async ({ page, site }) => {
    await page.addInitScript((player) => {
      // That is how a page finds it over plain HTTP.
      if (player !== "AudioWorkletNode") delete BaseAudioContext.prototype.audioWorklet;
      const connect = AudioNode.prototype.connect;
      AudioNode.prototype.connect = function (destination) {
        window.ear ??= new AnalyserNode(this.context, { fftSize: 16384 });
        if (this.constructor.name === player) connect.call(this, window.ear);
        return connect.call(this, destination);
      };
    }, player);
    await page.goto(site.url);
    await expect(hint(page)).toContainText("RUN 30");
    await page.keyboard.type("FOR i=1 TO 9: BEEP 5,9: NEXT i\n");
    const pitch = () => {
      const levels = new Float32Array(8192);
      window.ear?.getFloatFrequencyData(levels);
      return (levels.indexOf(Math.max(...levels)) * (window.ear?.context.sampleRate ?? 0)) / 16384;
    };
    await expect.poll(async () => Math.abs((await page.evaluate(pitch)) - 440)).toBeLessThan(4);
  });
}

test("the filmstrip is scrubbed with its slider, plays on from there, and gives a clip", async ({ page, site }) => {
  await page.goto(site.url);
  await run(page, "wait-for 0 OK", "wait 10s", "type PRINT 6*7", "wait-for 42", "wait 2s");
  await choose(page, "Menu", "Play", "Look back");
  await expect(page.locator("#menu-strip canvas")).toHaveCount(8);
  await page.getByRole("slider", { name: "Moment" }).fill("500");
  await expect(page.locator("#menu-subtitle")).toContainText("s back");
  await page.locator("dialog .row", { hasText: "Play on from here" }).click();
  await expect(screen(page)).not.toContainText("42");
  const download = page.waitForEvent("download");
  await choose(page, "Menu", "Capture", "Save the last 20 seconds");
  expect((await download).suggestedFilename()).toMatch(/\.gif$/);
});
