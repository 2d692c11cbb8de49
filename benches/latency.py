#!/usr/bin/env python3
"""Times a key from the X server to the pixels of a real window, in spectris and in Fuse.

Needs a release build, what window.py needs, and Debian's fuse-emulator-sdl and pasmo. Takes two minutes.
"""

import ctypes
import mmap
import os
import random
import shutil
import statistics
import struct
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

from window import SPECTRIS, running, start_servers
from workloads import ROOT, Workload, steps

PRESSES: int = 40
KEYCODE_OF_M: int = 58
# A pixel of the border, if the window is in the screen's top left corner.
BORDER: tuple[int, int] = (10, 100)


class Keyboard:
    """Presses keys through XTest in this process, so that no time goes on starting a tool."""

    def __init__(self) -> None:
        self.x11 = ctypes.CDLL("libX11.so.6")
        self.xtest = ctypes.CDLL("libXtst.so.6")
        self.x11.XOpenDisplay.restype = ctypes.c_void_p
        self.display = ctypes.c_void_p(self.x11.XOpenDisplay(os.environ["DISPLAY"].encode()))

    def set(self, is_down: bool) -> None:
        self.xtest.XTestFakeKeyEvent(self.display, KEYCODE_OF_M, is_down, 0)
        self.x11.XFlush(self.display)


class Pixels:
    def __init__(self, file: Path) -> None:
        with file.open("rb") as stream:
            self.bytes = mmap.mmap(stream.fileno(), 0, prot=mmap.PROT_READ)
        header = struct.unpack(">25I", self.bytes[:100])
        self.offset = header[0] + 12 * header[19] + BORDER[1] * header[12] + 4 * BORDER[0]

    def wait_for_border(self, is_red: bool) -> None:
        deadline = time.monotonic() + 5
        while True:
            blue, _, red = self.bytes[self.offset : self.offset + 3]
            if (red > 128, blue > 128) == (is_red, not is_red):
                return
            if time.monotonic() > deadline:
                raise SystemExit("The border did not follow the key")
            time.sleep(0.0002)


def make_snapshot(delay: int, folder: Path) -> Path:
    code, snapshot = folder / "delay.bin", folder / f"delay-{delay}.szx"
    subprocess.run(["pasmo", "--equ", f"DELAY={delay}", "--bin", ROOT / "benches/programs/delay.asm", code], check=True)
    start = steps(f"poke 32768 {' '.join(map(str, code.read_bytes()))}", "type RANDOMIZE USR 32768", "wait 1s")
    Workload("delay", ["-m", "48", *start]).save(SPECTRIS, snapshot)
    return snapshot


def median_latency(command: list[str | Path], keyboard: Keyboard, pixels: Pixels) -> float:
    chance = random.Random(1982)
    times: list[float] = []
    with running(*command):
        time.sleep(2)
        window = subprocess.check_output(["xdotool", "search", "--onlyvisible", "--name", "spectris|Fuse"]).split()[-1]
        subprocess.run(["xdotool", "windowmove", window, "0", "0", "mousemove", "50", "50"], check=True)
        subprocess.run(["xdotool", "windowfocus", window], check=True)
        time.sleep(2)
        for _ in range(PRESSES):
            pixels.wait_for_border(is_red=False)
            time.sleep(chance.uniform(0.1, 0.14))
            start = time.monotonic()
            keyboard.set(True)
            pixels.wait_for_border(is_red=True)
            times.append(time.monotonic() - start)
            time.sleep(0.06)
            keyboard.set(False)
    return 1000 * statistics.median(times)


def main() -> None:
    with ExitStack() as stack:
        screen = start_servers(stack)
        shutil.copytree(ROOT / "roms", screen.parent, dirs_exist_ok=True)
        os.chdir(screen.parent)
        keyboard, pixels = Keyboard(), Pixels(screen)
        for delay in (0, 3):
            snapshot = make_snapshot(delay, screen.parent)
            commands: dict[str, list[str | Path]] = {
                "spectris": [SPECTRIS, snapshot],
                "with --run-ahead 0": [SPECTRIS, snapshot, "--run-ahead", "0"],
                "Fuse": ["fuse-sdl", "--no-sound", snapshot],
            }
            times = (f"{name} {median_latency(command, keyboard, pixels):.0f} ms" for name, command in commands.items())
            print(f"A delay of {delay} frames:", ", ".join(times), flush=True)


if __name__ == "__main__":
    main()
