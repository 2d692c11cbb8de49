// Playing by touch, on the smallest phone that we serve, upright and sideways.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import {
  button,
  choose,
  drop,
  expectAllToFit,
  fingers,
  hint,
  key,
  pad,
  phone,
  ROOT,
  run,
  screen,
  test,
} from "./support.js";

const MODERN_LABELS = readFileSync(join(ROOT, "tapes/tetris-modern.sym"), "utf8");
const modernLabel = (name) => Number.parseInt(new RegExp(`^${name}\\s+EQU (\\w+)H`, "m").exec(MODERN_LABELS)[1], 16);

/** A menu, and then a player that K and L move. */
const GAME_WITH_MENU = `#autostart 10
10 PRINT "1 Help  2 Play"
20 IF INKEY$="1" THEN PRINT AT 2,0;"No help"
30 IF INKEY$<>"2" THEN GO TO 20
40 CLS: LET x=15
50 PRINT AT 10,x;" O ": PAUSE 4: LET k$=INKEY$
60 LET x=x+(k$="l" AND x<29)-(k$="k" AND x>0)
70 IF x=0 THEN PRINT AT 0,0;"At the left wall"
80 GO TO 50`;

for (const [width, height] of [
  [360, 640],
  [640, 360],
]) {
  test.describe(`${width}x${height}`, () => {
    test.use(phone(width, height));

    test("Tetris is started on the keyboard, and played with the joystick", async ({ tetris: page }) => {
      const { hold, tap } = await fingers(page);
      await tap("R U N SPACE 3 0 ENTER");
      await expect(screen(page)).toContainText("Score: 0");
      await button(page, "Joystick").tap();
      await hold(pad("a"));
      await hold();
      await expect(screen(page)).not.toContainText("Score: 0");
      expect(Number(/Score: (\d+)/.exec(await screen(page).textContent())[1])).toBeGreaterThan(17);
    });

    test("the modern Tetris is started, held and paused with the joystick and its buttons", async ({
      tetris: page,
    }) => {
      const { hold } = await fingers(page);
      const tap = async (selector) => {
        await hold(selector);
        await page.waitForTimeout(100);
        await hold();
      };
      await button(page, /^Modern/).tap();
      await expect(screen(page)).toContainText("ONE PLAYER");
      await button(page, "Joystick").tap();
      await expect(page.locator("#own-right button")).toHaveText(["Q", "X", "ENTER"]);
      await tap(pad("a"));
      await expect(screen(page)).toContainText("SCORE");
      await run(page, "wait 4s");
      const peekHeld = () => run(page, `peek ${modernLabel("player_1") + modernLabel("HELD")}`);
      const before = await peekHeld();
      await tap('#own-right [data-control="key:X"]');
      await expect.poll(peekHeld).not.toBe(before);
      await tap('#own-right [data-control="key:ENTER"]');
      await expect(screen(page)).toContainText("PAUSED");
      await expect(page.locator('#own-right [data-control="key:ENTER"]')).toBeInViewport({ ratio: 1 });
    });

    test("a game with its own keys is started from the row of buttons, and played with the stick", async ({
      tetris: page,
    }) => {
      const { hold } = await fingers(page);
      await drop(page, { "game.bas": GAME_WITH_MENU });
      await expect(screen(page)).toContainText("2 Play");
      await button(page, "Joystick").tap();
      await expect(page.locator("#offered button")).toHaveText(["1", "2"]);
      await hold('#offered [data-control="key:2"]');
      await expect(screen(page)).not.toContainText("2 Play");
      await hold();
      await expect(hint(page)).toContainText("K L");
      await expect(page.locator("#offered button")).toHaveCount(0);
      await hold(pad("left"));
      await expect(screen(page)).toContainText("At the left wall");
    });

    test("several fingers hold at once", async ({ tetris: page }) => {
      const { hold } = await fingers(page);
      await run(
        page,
        "type NEW",
        "wait 2s",
        'type 1 PRINT AT 0,0;IN 57342;",";IN 64510;",";IN 31;". ": GO TO 1',
        "type RUN",
      );
      await hold(key("P"), key("O"), key("Q"));
      await expect(screen(page)).toContainText("188,190,0.");
      await hold(key("O"));
      await expect(screen(page)).toContainText("189,191,0.");
      await hold();
      await button(page, "Joystick").tap();
      await hold(pad("left"), pad("a"));
      await expect(screen(page)).toContainText("191,191,18.");
      await hold();
      await expect(screen(page)).toContainText("191,191,0.");
    });

    test("everything is on the screen, and large enough to touch", async ({ tetris: page }) => {
      // The longest name has to fit its button.
      await choose(page, /^Machine/, "Pentagon");
      await expect(button(page, /^Machine/)).toContainText("Pentagon");
      const [name, room] = await Promise.all(["#machine-name", "#machine"].map((it) => page.locator(it).boundingBox()));
      expect(name.width).toBeLessThanOrEqual(room.width);
      for (const name of [null, "Joystick", "BASIC"]) {
        if (name) await button(page, name).tap();
        if (name === "BASIC") {
          // The editor is loaded on demand, and then takes the focus and the whole screen.
          for (const label of ["Run", "Done"]) await expect(button(page, label)).toBeInViewport({ ratio: 1 });
          await button(page, "Done").tap();
        }
        await expectAllToFit(page, `${name}`);
        expect(await page.evaluate(() => [innerWidth, document.documentElement.scrollHeight])).toEqual([width, height]);
      }
    });
  });
}
