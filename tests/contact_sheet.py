#!/usr/bin/env python3
"""Runs each tape, snapshot, recording and zip under a folder, and makes contact sheets of the results.

Each file gets the machine that a new user would get. It loads, and then runs with no key pressed.
The pictures go in sheet-1.png, sheet-2.png and so on, and the same facts in results.tsv. Needs Pillow.
"""

import argparse
import csv
import os
import re
import subprocess
import tempfile
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

EXTENSIONS: set[str] = {".tap", ".tzx", ".pzx", ".csw", ".wav", ".szx", ".z80", ".sna", ".rzx", ".zip", ".gz"}
EXTENSIONS |= {".dsk", ".trd", ".scl", ".fdi"}
# Emulated seconds that a load may take beyond the length of its tape, as for unpacking.
LOAD_MARGIN: int = 120
# The exit status of spectris when a step waits in vain.
TIMED_OUT: int = 1

COLUMNS: int = 6
ROWS: int = 4
PICTURE_WIDTH: int = 320
PICTURE_HEIGHT: int = 240
GAP: int = 8
LABEL_LINES: int = 5
LINE_HEIGHT: int = 15
LINE_LENGTH: int = 52
CELL_WIDTH: int = PICTURE_WIDTH + GAP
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
    failed: bool = False
    messages: list[str] = field(default_factory=list)
    picture: Image.Image | None = None

    def verdict(self) -> str:
        return "failed" if self.failed else "warning" if self.messages else "ok"


def spectris(options: Options, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    """Runs the program in the folder of downloads, so that its messages have short paths."""
    return subprocess.run(
        [options.program, *arguments],
        cwd=options.folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=options.timeout,
    )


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


def play(options: Options, result: Result, scratch: Path) -> None:
    """Runs one file, and fills in its result."""
    path, picture, snapshot = f"./{result.name}", scratch / "end.png", scratch / "end.z80"
    length = load_length(options, path)
    limit = LOAD_MARGIN + (length or 0)

    def run_and_save(*waits: str) -> subprocess.CompletedProcess[str]:
        script = [word for step in [*waits, f"save {picture}", f"save {snapshot}"] for word in ("-e", step)]
        return spectris(options, path, "--headless", "-m", options.machine, "--timeout", str(limit), *script)

    run = run_and_save(*([] if length is None else ["wait-for-end"]), f"wait {options.seconds}s")
    if run.returncode == TIMED_OUT:
        # The load never ended, so nothing was saved. A second run shows where it got stuck.
        run_and_save(f"wait {limit}s")

    # A failed step is followed by the screen's text, which is no message.
    for line in run.stderr.partition(". The screen shows:")[0].splitlines():
        message = re.sub(rf"^spectris: (warning: )?({re.escape(path)}: )?", "", line)
        if message.startswith("chose a "):
            result.machine = message.removeprefix("chose a ")
        # The snapshot serves only to name the machine, so what it cannot keep is no news.
        elif message and str(snapshot) not in message:
            result.messages.append(message)
    if run.returncode != 0:
        result.failed = True
        result.messages.append(f"status {run.returncode}")
    if result.machine == Result.machine and snapshot.exists():
        result.machine = machine_of(options, snapshot)
    if picture.exists():
        with Image.open(picture) as image:
            result.picture = image.convert("RGB")


def try_file(options: Options, path: Path) -> Result:
    result, start = Result(path.relative_to(options.folder).as_posix()), time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            play(options, result, Path(scratch))
        except subprocess.TimeoutExpired:
            result.failed = True
            result.messages.append(f"still running after {options.timeout:g} s")
    result.seconds = time.monotonic() - start
    # A name need not be UTF-8.
    result.name = os.fsencode(result.name).decode(errors="replace")
    return result


def label(result: Result) -> list[str]:
    """The lines below a picture. A long path keeps its end, and the table has all that is cut."""
    name = " ".join(result.name.split())
    if len(name) > LINE_LENGTH:
        name = "..." + name[3 - LINE_LENGTH :]
    messages = textwrap.wrap("; ".join(result.messages), LINE_LENGTH, max_lines=LABEL_LINES - 2, placeholder="...")
    return [name, f"{result.machine}, {result.seconds:.1f} s", *messages]


def sheet(results: list[Result]) -> Image.Image:
    rows = -(-len(results) // COLUMNS)
    image = Image.new("RGB", (GAP + COLUMNS * CELL_WIDTH, GAP + rows * CELL_HEIGHT), "#303030")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(12)
    for place, result in enumerate(results):
        left, top = GAP + place % COLUMNS * CELL_WIDTH, GAP + place // COLUMNS * CELL_HEIGHT
        if result.picture:
            image.paste(result.picture, (left, top))
        else:
            draw.rectangle((left, top, left + PICTURE_WIDTH - 1, top + PICTURE_HEIGHT - 1), outline=COLOURS["failed"])
        for row, line in enumerate(label(result)):
            draw.text((left, top + PICTURE_HEIGHT + row * LINE_HEIGHT), line, COLOURS[result.verdict()], font)
    return image


def write(results: list[Result], output: Path) -> None:
    for old in output.iterdir():
        if re.fullmatch(r"sheet-\d+\.png", old.name):
            old.unlink()
    with (output / "results.tsv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, delimiter="\t", lineterminator="\n")
        table.writerow(["file", "sheet", "result", "machine", "seconds", "messages"])
        for number, first in enumerate(range(0, len(results), COLUMNS * ROWS), 1):
            page = results[first : first + COLUMNS * ROWS]
            sheet(page).save(output / f"sheet-{number}.png")
            for it in page:
                table.writerow([it.name, number, it.verdict(), it.machine, f"{it.seconds:.2f}", "; ".join(it.messages)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("program", type=Path, help="a build of spectris")
    parser.add_argument("folder", type=Path, help="the downloads")
    parser.add_argument("--output", type=Path, default=Path("target/contact-sheet"), help="the folder to write")
    parser.add_argument("--machine", default="auto", help="as for spectris")
    parser.add_argument("--seconds", type=float, default=10, help="emulated seconds to run after loading")
    parser.add_argument("--timeout", type=float, default=120, help="real seconds that a run may take")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="files to run at once")
    given = parser.parse_args()
    options = Options(given.program.resolve(), given.folder.resolve(), given.machine, given.seconds, given.timeout)
    paths = sorted(path for path in options.folder.rglob("*") if path.suffix.lower() in EXTENSIONS and path.is_file())
    if not paths:
        parser.error(f"there are no tapes, snapshots, recordings or zips under {given.folder}")
    if not options.program.is_file():
        parser.error(f"there is no program at {given.program}")
    if (check := spectris(options, "--headless", "-m", options.machine)).returncode != 0:
        parser.error(f"the program does not run with -m {options.machine}:\n{check.stderr}")
    given.output.mkdir(parents=True, exist_ok=True)

    results: list[Result] = []
    with ThreadPoolExecutor(given.jobs) as pool:
        for result in pool.map(partial(try_file, options), paths):
            results.append(result)
            print(f"{len(results)}/{len(paths)} {result.verdict():7} {result.name}: {result.machine}", flush=True)
    write(results, given.output)
    verdicts = [result.verdict() for result in results]
    print(", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in COLOURS) + f"; see {given.output}")


if __name__ == "__main__":
    main()
