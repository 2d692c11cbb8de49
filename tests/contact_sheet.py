#!/usr/bin/env python3
"""Runs each tape, disk, snapshot, recording and zip under a folder, and makes contact sheets of the results.

Each file gets the machine that a new user would get, and has two pictures. The first is taken once it has loaded and
run with no key pressed. The second is taken after the keys that most often start a game. The sheets are sheet-1.png,
sheet-2.png and so on. The same facts are in results.tsv, and the pictures at full size in pictures/. Needs Pillow.
"""

import argparse
import csv
import os
import re
import statistics
import subprocess
import tempfile
import textwrap
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

EXTENSIONS: set[str] = {".tap", ".tzx", ".pzx", ".csw", ".wav", ".szx", ".z80", ".sna", ".rzx", ".zip", ".gz"}
EXTENSIONS |= {".dsk", ".trd", ".scl", ".fdi", ".$b", ".m3u"}
# Emulated seconds that a load may take beyond the length of its tape, as for unpacking.
LOAD_MARGIN: int = 120
# The exit status of spectris when a step waits in vain.
TIMED_OUT: int = 1
# Menus differ, so each of these keys is held for a moment, with a pause after it.
START_KEYS: list[str] = ["enter", "1", "0", "s", "n", "enter"]
# Messages that say what spectris did for the game, and so are no sign of trouble.
HELP: re.Pattern[str] = re.compile(r"plugged in |put in |rewound |wound ")

COLUMNS: int = 6
ROWS: int = 8
# The pictures are shown at half their size.
PICTURE_WIDTH: int = 160
PICTURE_HEIGHT: int = 120
GAP: int = 6
LABEL_LINES: int = 3
LINE_HEIGHT: int = 14
LINE_LENGTH: int = 54
CELL_WIDTH: int = 2 * PICTURE_WIDTH + 2 * GAP
CELL_HEIGHT: int = PICTURE_HEIGHT + LABEL_LINES * LINE_HEIGHT + GAP
COLOURS: dict[str, str] = {"ok": "white", "warning": "yellow", "failed": "tomato"}


@dataclass(frozen=True)
class Options:
    program: Path
    folder: Path
    machine: str
    seconds: float
    timeout: float


@dataclass
class Result:
    name: str
    machine: str = "no machine"
    seconds: float = 0
    # The real time until spectris said which machine it had chosen, if it ran trials.
    seconds_choosing: float | None = None
    failed: bool = False
    messages: list[str] = field(default_factory=list)
    pictures: list[Image.Image] = field(default_factory=list)

    def verdict(self) -> str:
        has_warning = any(not HELP.match(message) for message in self.messages)
        return "failed" if self.failed else "warning" if has_warning else "ok"


@dataclass
class Run:
    status: int
    stdout: str
    # Each line of standard error, with the seconds after the start at which it came.
    log: list[tuple[float, str]]


def spectris(options: Options, *arguments: str | Path) -> Run:
    """Runs the program in the folder of downloads, so that its messages have short paths."""
    start = time.monotonic()
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as stdout:
        process = subprocess.Popen(
            [options.program, *arguments],
            cwd=options.folder,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
        timer = threading.Timer(options.timeout, process.kill)
        timer.start()
        with process:
            log = [(time.monotonic() - start, line.rstrip("\n")) for line in process.stderr or []]
        timer.cancel()
        stdout.seek(0)
        return Run(process.returncode, stdout.read(), log)


def load_length(options: Options, path: str) -> int | None:
    """The seconds that a tape plays for, 0 for a disk, or None for any other file. A file's name could mislead."""
    summary = spectris(options, "info", path).stdout.partition("\n")[0]
    if re.search(r" disk for .*, of \d+ cylinders? and \d sides?$", summary):
        return 0
    length = re.search(r", which (?:plays for (\d+):(\d+)|never ends)$", summary)
    return 60 * int(length[1] or 0) + int(length[2] or 0) if length else None


def machine_of(options: Options, snapshot: Path) -> str:
    """The machine of a snapshot, for when the program made no choice and so named none."""
    summary = spectris(options, "info", snapshot).stdout.partition("\n")[0]
    return summary.rpartition(" of a ")[2].removesuffix(" Spectrum")


def read_log(run: Run, path: str, result: Result) -> None:
    for seconds, line in run.log:
        # A failed step is followed by the screen's text, which is no message.
        line, screen_follows, _ = line.partition(". The screen shows:")
        message = re.sub(rf"^spectris: (warning: )?({re.escape(path)}: )?", "", line)
        if message.startswith("chose a "):
            result.machine = message.removeprefix("chose a ")
            result.seconds_choosing = seconds
            result.failed |= "got furthest" in message
        elif message and message not in result.messages:
            result.messages.append(message)
        if screen_follows:
            break


def play(options: Options, result: Result, scratch: Path) -> None:
    """Runs one file, and fills in its result."""
    path, snapshot = f"./{result.name}", scratch / "end.szx"
    pictures = [scratch / "menu.png", scratch / "play.png"]
    length = load_length(options, path)
    limit = LOAD_MARGIN + (length or 0)
    load = [] if length is None else ["wait-for-end"]
    presses = [step for key in START_KEYS for step in (f"hold {key}", "wait 15", f"release {key}", "wait 2s")]
    watch = f"wait {options.seconds}s"

    def run_and_save(first: list[str], second: list[str]) -> Run:
        steps = [*first, f"save {pictures[0]}", *presses, *second, f"save {pictures[1]}", f"save {snapshot}"]
        script = [word for step in steps for word in ("-e", step)]
        return spectris(options, path, "--headless", "-m", options.machine, "--timeout", str(limit), *script)

    # The start key may make the game load its first level.
    run = run_and_save([*load, watch], [*load, watch])
    if any("left in the deck" in line for _, line in run.log):
        # A game's second side may hold only its levels, so there is no load to wait for.
        run = run_and_save([], [])
    elif run.status == TIMED_OUT:
        # A load never ended, so a picture is missing. A second run shows where it got stuck.
        run_and_save([*load, watch] if pictures[0].exists() else [f"wait {limit}s"], [watch])

    read_log(run, path, result)
    if run.status != 0:
        result.failed = True
        result.messages.append(f"status {run.status}")
    if result.machine == Result.machine and snapshot.exists():
        result.machine = machine_of(options, snapshot)
    for picture, moment in zip(pictures, ["after loading", "after the keys"], strict=True):
        if picture.exists():
            with Image.open(picture) as image:
                result.pictures.append(image.convert("RGB"))
            if len(result.pictures[-1].crop((32, 24, 288, 216)).getcolors() or []) == 1:
                result.messages.append(f"blank {moment}")


def try_file(options: Options, path: Path) -> Result:
    result, start = Result(path.relative_to(options.folder).as_posix()), time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        play(options, result, Path(scratch))
    result.seconds = time.monotonic() - start
    # A name need not be UTF-8.
    result.name = os.fsencode(result.name).decode(errors="replace")
    return result


def label(result: Result) -> list[str]:
    """The lines below a file's pictures. A long path keeps its end, and the table has all that is cut."""
    name = " ".join(result.name.split())
    if len(name) > LINE_LENGTH:
        name = "..." + name[3 - LINE_LENGTH :]
    facts = "; ".join([result.machine, *result.messages])
    return [name, *textwrap.wrap(facts, LINE_LENGTH, max_lines=LABEL_LINES - 1, placeholder="...")]


def sheet(results: list[Result]) -> Image.Image:
    rows = -(-len(results) // COLUMNS)
    image = Image.new("RGB", (GAP + COLUMNS * CELL_WIDTH, GAP + rows * CELL_HEIGHT), "#303030")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(12)
    for place, result in enumerate(results):
        left, top = GAP + place % COLUMNS * CELL_WIDTH, GAP + place // COLUMNS * CELL_HEIGHT
        for number, picture in enumerate(result.pictures):
            image.paste(picture.reduce(2), (left + number * (PICTURE_WIDTH + 1), top))
        for row, line in enumerate(label(result)):
            draw.text((left, top + PICTURE_HEIGHT + row * LINE_HEIGHT), line, COLOURS[result.verdict()], font)
    return image


def write(results: list[Result], output: Path) -> None:
    (output / "pictures").mkdir(parents=True, exist_ok=True)
    for old in [*output.glob("sheet-*.png"), *output.glob("pictures/*.png")]:
        old.unlink()
    with (output / "results.tsv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, delimiter="\t", lineterminator="\n")
        table.writerow(["file", "sheet", "result", "machine", "seconds", "seconds choosing", "messages"])
        for number, first in enumerate(range(0, len(results), COLUMNS * ROWS), 1):
            page = results[first : first + COLUMNS * ROWS]
            sheet(page).save(output / f"sheet-{number}.png")
            for it in page:
                times = [f"{seconds:.2f}" if seconds else "" for seconds in (it.seconds, it.seconds_choosing)]
                table.writerow([it.name, number, it.verdict(), it.machine, *times, "; ".join(it.messages)])
                for order, picture in enumerate(it.pictures, 1):
                    picture.save(output / "pictures" / f"{it.name.replace('/', '_')[-200:]}-{order}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("program", type=Path, help="a build of spectris")
    parser.add_argument("folder", type=Path, help="the downloads")
    parser.add_argument("--output", type=Path, default=Path("target/contact-sheet"), help="the folder to write")
    parser.add_argument("--machine", default="auto", help="as for spectris")
    parser.add_argument("--seconds", type=float, default=10, help="emulated seconds to run before each picture")
    parser.add_argument("--timeout", type=float, default=120, help="real seconds that a run may take")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="files to run at once")
    given = parser.parse_args()
    options = Options(given.program.resolve(), given.folder.resolve(), given.machine, given.seconds, given.timeout)
    paths = sorted(path for path in options.folder.rglob("*") if path.suffix.lower() in EXTENSIONS and path.is_file())
    if not paths:
        parser.error(f"there are no tapes, disks, snapshots, recordings or zips under {given.folder}")
    if not options.program.is_file():
        parser.error(f"there is no program at {given.program}")
    if (check := spectris(options, "--headless", "-m", options.machine)).status != 0:
        parser.error(f"the program does not run with -m {options.machine}: {check.log[0][1]}")

    results: list[Result] = []
    with ThreadPoolExecutor(given.jobs) as pool:
        for result in pool.map(partial(try_file, options), paths):
            results.append(result)
            print(f"{len(results)}/{len(paths)} {result.verdict():7} {result.name}: {result.machine}", flush=True)
    write(results, given.output)
    verdicts = [result.verdict() for result in results]
    print(", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in COLOURS) + f"; see {given.output}")
    if choosing := [result.seconds_choosing for result in results if result.seconds_choosing]:
        median = statistics.median(choosing)
        print(f"Choosing a machine took a median of {median:.2f} s, and at most {max(choosing):.1f} s")


if __name__ == "__main__":
    main()
