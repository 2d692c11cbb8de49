#!/usr/bin/env python3
"""Measures the library in a real window, on a made-up collection of 20,000 files.

Needs a release build, and what window.py needs. Takes about a minute.
"""

import mmap
import random
import re
import statistics
import subprocess
import tempfile
import time
import zipfile
from contextlib import ExitStack
from pathlib import Path
from subprocess import Popen

from window import SPECTRIS, ask, running, start_servers

FILES: int = 20_000
WIDTH: int = 1024
HEIGHT: int = 768
SYLLABLES: list[str] = ["bo", "mb", "ja", "ck", "ex", "o", "lon", "ma", "nic", "mi", "ner", "zy", "tra", "el", "ite"]
SEARCHES: list[str] = ["bomb jack", "1986 ex", "mnczyq"]
# A point in the third line of tiles, which is empty until the collection's games are shown, and its colour then.
THIRD_LINE: tuple[int, int] = (480, 540)
EMPTY: list[bytes] = [bytes([0x2A, 0x22, 0x20]), bytes([0xD7] * 3), bytes(3)]


def make_collection(folder: Path) -> None:
    """Half of the files are zips with TOSEC names. The rest are TZX tapes, which have to be read for their titles."""
    tape = folder.parent / "tape.tzx"
    subprocess.run([SPECTRIS, "convert", "tetris-modern.tap", tape], check=True)
    chance = random.Random(1)

    def word() -> str:
        return "".join(chance.choices(SYLLABLES, k=chance.randint(2, 4))).capitalize()

    for number in range(FILES):
        title = f"{word()} {word()}"
        place = folder / title[0]
        place.mkdir(parents=True, exist_ok=True)
        if number % 2:
            (place / f"{title.replace(' ', '')}{number}.tzx").write_bytes(tape.read_bytes())
            continue
        name = f"{title} ({chance.randint(1982, 1992)})({word()} Software {number})"
        with zipfile.ZipFile(place / f"{name}.zip", "w") as archive:
            archive.write(tape, f"{name}.tzx")


def wait_for_games(screen: mmap.mmap) -> float:
    """Returns the time at which the window showed the collection's games."""
    x, y = THIRD_LINE
    start = len(screen) - 4 * (WIDTH * (HEIGHT - y) - x)
    while screen[start : start + 3] in EMPTY:
        time.sleep(0.002)
    return time.monotonic()


def main_thread_milliseconds(spectris: Popen[bytes]) -> float:
    return int(Path(f"/proc/{spectris.pid}/task/{spectris.pid}/schedstat").read_text().split()[0]) / 1e6


def longest_turn(spectris: Popen[bytes], seconds: float) -> float:
    """The longest wait in milliseconds for the answer to a step, which is given once in each turn of the window."""
    longest = 0.0
    end = time.monotonic() + seconds
    while (start := time.monotonic()) < end:
        ask(spectris)
        longest = max(longest, time.monotonic() - start)
    return 1000 * longest


def work_for_key(spectris: Popen[bytes], key: str) -> float:
    """The window's CPU time in milliseconds, in the 60 ms after a key. That includes drawing the result."""
    before = main_thread_milliseconds(spectris)
    subprocess.run(["xdotool", "key", "--delay", "0", key], check=True)
    time.sleep(0.06)
    return main_thread_milliseconds(spectris) - before


def main() -> None:
    with ExitStack() as stack:
        pixels = stack.enter_context(start_servers(stack, f"{WIDTH}x{HEIGHT}").open("rb"))
        screen = stack.enter_context(mmap.mmap(pixels.fileno(), 0, prot=mmap.PROT_READ))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "games"
        make_collection(folder)
        subprocess.run(["xdotool", "mousemove", "480", "20"], check=True)
        start = time.monotonic()
        with running(SPECTRIS, folder, "--no-sound"):
            print(f"From starting to the first games: {wait_for_games(screen) - start:.2f} s")
        spectris = stack.enter_context(running(SPECTRIS, "--no-sound", "--script", "-"))
        ask(spectris, "wait 1s")
        start = time.monotonic()
        subprocess.run(["xdotool", "key", "--delay", "0", "F3"], check=True)
        print(f"From F3 to the first games: {wait_for_games(screen) - start:.2f} s")
        print(f"Longest turn while it scans and makes pictures: {longest_turn(spectris, 10):.0f} ms (20 is usual)")
        times = []
        for search in SEARCHES:
            keys = ["space" if letter == " " else letter for letter in search] + ["BackSpace"] * len(search)
            times += [work_for_key(spectris, key) for key in keys]
        print(f"Work for a typed letter: median {statistics.median(times):.1f} ms, at most {max(times):.1f}")
        for _ in range(100):
            work_for_key(spectris, "Next")
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{spectris.pid}/status").read_text())[0]
        print(f"Peak memory, after paging through 1,500 games: {int(peak) / 1024:.0f} MiB")


if __name__ == "__main__":
    main()
