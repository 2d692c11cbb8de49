// Opening files, and getting the same results as the native program.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import {
  button,
  choose,
  drop,
  headless,
  hint,
  listing,
  messages,
  native,
  pick,
  ROOT,
  screen,
  TETRIS,
  test,
} from "./support.js";

const HOSTILE = '<img src=x onerror="document.title=1">';

test("a picked tape opens, whatever its extension, and its name stays text", async ({ tetris: page }) => {
  await pick(page, `${HOSTILE}.z80`, gzipSync(TETRIS));
  await expect(page).toHaveTitle(`${HOSTILE}.z80 - spectris`);
  await expect(hint(page)).toContainText("RUN 30");
  await button(page, "Library").click();
  await expect(page.locator(".row").first()).toContainText(HOSTILE, { ignoreCase: true });
  await expect(page.locator("img")).toHaveCount(0);
});

test("each kind of file that the native program writes opens when it is dropped", async ({ tetris: page }) => {
  const kinds = ["tzx", "pzx", "csw", "szx", "z80", "sna", "scr"];
  const files = {};
  for (const kind of kinds) {
    const steps = [
      `type 1 PRINT "a ${kind} file"`,
      'type SAVE "a" LINE 1',
      "wait 10",
      "press enter",
      "wait-for 0 OK",
      "type RUN",
    ];
    Object.assign(files, native(headless([...steps, `save a.${kind}`]), {}, [`a.${kind}`]).files);
  }
  for (const kind of kinds) {
    await drop(page, { [`a.${kind}`]: files[`a.${kind}`] });
    await expect(screen(page)).toContainText(`a ${kind} file`);
  }
});

test("a listing opens in the editor too, as Windows saves it", async ({ tetris: page }) => {
  await drop(page, { "a.bas": Buffer.from('\ufeff10 ＰRINT "£5"\r\n', "utf16le") });
  await expect(hint(page)).toContainText("Type RUN and");
  await page.keyboard.type("RUN\n");
  await expect(screen(page)).toContainText("£5");
  await expect(listing(page)).toContainText('RINT "£5"');
});

test("cheats that are dropped with a game are found", async ({ tetris: page }) => {
  await drop(page, { "a.pok": "NInfinite lives\nZ 8 40000 1 0\nY\n", "a.tap": TETRIS });
  await choose(page, "Menu", "Play", "Cheats", "Infinite lives");
  await expect(page.locator(".row").first()).toContainText("on");
});

test("a bad file gets the native program's message, and the game goes on", async ({ tetris: page }) => {
  await page.keyboard.type("RUN 30\n");
  // A generalised block of 2^31 two-bit symbols, whose count of bits overflows WebAssembly's integers.
  const huge = "ZXTape!\x1a\x01\x14\x19\x12\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x80\0\x04\0\0\0\0";
  const files = {
    "cut.tzx": "ZXTape!",
    "empty.z80": "",
    "bad.bas": "10 PRNT 1",
    "huge.tzx": Buffer.from(huge, "latin1"),
  };
  for (const [name, bytes] of Object.entries(files)) {
    let message = "";
    try {
      native([name, "--headless"], { [name]: bytes });
    } catch (error) {
      message = error.stderr.toString().split("\n")[0].replace("spectris: ", "");
    }
    expect(message).toContain(name);
    await drop(page, { [name]: bytes });
    await expect(messages(page).locator(".error")).toHaveText(message);
  }
  await expect(screen(page)).toContainText("Score: 17");
});

test("?open= takes a relative address, and picks the machine", async ({ page, site }) => {
  const steps = [
    "type 1 OUT 65533,8: OUT 49149,15: OUT 65533,7: OUT 49149,56: PRINT 128: GO TO 1",
    'type SAVE "a" LINE 1',
    "wait 10",
    "press enter",
    "wait-for 0 OK",
    "save a.tap",
  ];
  site.files["games/é 1.tap"] = native(headless(steps), {}, ["a.tap"]).files["a.tap"];
  await page.goto(`${site.url}?open=${encodeURIComponent("games/é 1.tap")}`);
  await expect(page).toHaveTitle("é 1.tap - spectris");
  await expect(button(page, /^Machine/)).toContainText("128K");
  await page.goto(`${site.url}?open=tetris-modern.tap`);
  await expect(screen(page)).toContainText("ONE PLAYER");
});

test("?open= says why it fails, asks no other site, and leaves Tetris", async ({ page, site }) => {
  const other = site.url.replace("localhost", "127.0.0.1");
  for (const [address, cause] of [
    ["gone.tap", "gone.tap: the server answered 404"],
    [`${other}a.tap`, "only open a file on this site"],
  ]) {
    await page.goto(`${site.url}?open=${address}`);
    await expect(messages(page)).toContainText(cause);
    await expect(hint(page)).toContainText("RUN 30");
  }
});

const SCRIPTS = {
  "tetris.tap": [
    "type RUN 30",
    "wait 3s",
    "press o",
    "press q",
    "wait 2s",
    "press space",
    "wait 60s",
    "rewind 5s",
    "wait 1s",
  ],
  "tetris-modern.tap": [
    "wait-for ONE PLAYER",
    "press 1",
    "wait 3s",
    "hold p",
    "wait 20",
    "release p",
    "press space",
    "wait 30s",
  ],
  "music.bas": ["type RUN", "wait 5s"],
};

for (const [file, steps] of Object.entries(SCRIPTS)) {
  test(`a script gives the same state, picture and sound as natively: ${file}`, async ({ tetris: page }) => {
    const music = '10 FOR i=1 TO 9: PLOT RND*255,SQR i: NEXT i: PLAY "cdefgab","UX99C"';
    const bytes = file.endsWith(".bas") ? Buffer.from(music) : readFileSync(join(ROOT, "tapes", file));
    const script = ["record out.wav", ...steps, "text", "regs", "save out.szx", "save out.png", "save out.sna"];
    const wanted = native([file, ...headless(script)], { [file]: bytes }, ["out.szx", "out.png", "out.sna", "out.wav"]);
    const got = await page.evaluate(
      async ([script, file, bytes]) => {
        const { printed, files } = window.spectris.runHeadless(script, file, { [file]: new Uint8Array(bytes) });
        for (const name in files)
          files[name] = new Uint8Array(await crypto.subtle.digest("SHA-256", files[name])).join();
        return { printed, files };
      },
      [script, file, [...bytes]],
    );
    for (const name in wanted.files) {
      wanted.files[name] = new Uint8Array(await crypto.subtle.digest("SHA-256", wanted.files[name])).join();
    }
    expect(got).toEqual(wanted);
  });
}
