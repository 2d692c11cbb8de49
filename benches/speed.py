#!/usr/bin/env python3
"""Runs three workloads in Fuse and in spectris, in turn, and prints the ratios of their CPU times.

Needs a release build, and Debian's fuse-emulator-sdl, zmakebas and pasmo.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from subprocess import DEVNULL, Popen

ROOT: Path = Path(__file__).resolve().parent.parent
FRAME_RATE: float = 50.08
# Fuse cannot stop after so many frames without slowing down, so each workload ends itself.
FINISH: str = 'LPRINT "done";PEEK 23672+256*PEEK 23673: STOP'
WAYS: dict[str, list[str]] = {"headless": [], "drawing every frame": ["--draw-every-frame"]}


def basic_tape(folder: Path, listing: str, first_line: int) -> bytes:
    (folder / "loader.bas").write_text(listing)
    subprocess.run(["zmakebas", "-a", str(first_line), "-o", "loader.tap", "loader.bas"], cwd=folder, check=True)
    return (folder / "loader.tap").read_bytes()


def tetris_tape(folder: Path) -> bytes:
    lines = (ROOT / "tapes/tetris.bas").read_text().splitlines()
    lines.append(f"45 IF PEEK 23673>=117 THEN {FINISH}")
    return basic_tape(folder, "\n".join(sorted(lines, key=lambda line: int(line.split()[0]))) + "\n", 30)


def redraw_tape(folder: Path) -> bytes:
    subprocess.run(["pasmo", "--tap", ROOT / "benches/redraw.asm", "code.tap"], cwd=folder, check=True)
    loader = basic_tape(folder, f'10 CLEAR 25999: LOAD "" CODE: RANDOMIZE USR 26000: {FINISH}\n', 10)
    return loader + (folder / "code.tap").read_bytes()


def music_tape(folder: Path) -> bytes:
    subprocess.run(["pasmo", "--tap", ROOT / "benches/music.asm", "code.tap"], cwd=folder, check=True)
    # 128 BASIC's printer is a serial one.
    loader = basic_tape(folder, f'10 CLEAR 32767: LOAD "" CODE: RANDOMIZE USR 32768: FORMAT "p";9600: {FINISH}\n', 10)
    return loader + (folder / "code.tap").read_bytes()


# Each workload's title, what makes its tape in a folder, and its machine.
WORKLOADS: list[tuple[str, Callable[[Path], bytes], str]] = [
    ("Tetris", tetris_tape, "48"),
    ("Contended redraw", redraw_tape, "48"),
    ("128K music", music_tape, "128"),
]


def cpu_time(process: Popen[bytes]) -> float:
    usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime


def frames_done(printed: Path) -> int | None:
    _, done, rest = printed.read_text(errors="replace").partition("done")
    return int(rest) if done and rest.endswith("\n") else None


def run_fuse(folder: Path, machine: str) -> tuple[float, int | None]:
    printed = folder / "printed.txt"
    printed.write_text("")
    options = f"--machine {machine} --no-sound --speed 100000"
    options += " --printer --zxprinter --textfile printed.txt --graphicsfile printed.pbm"
    environment = {**os.environ, "HOME": str(folder), "SDL_VIDEODRIVER": "dummy"}
    command = ["fuse-sdl", *options.split(), "bench.tap"]
    fuse = Popen(command, cwd=folder, env=environment, stdout=DEVNULL, stderr=DEVNULL)
    deadline = time.monotonic() + 120
    while frames_done(printed) is None and time.monotonic() < deadline:
        time.sleep(0.005)
    fuse.kill()
    return cpu_time(fuse), frames_done(printed)


def run_spectris(folder: Path, program: Path, options: list[str]) -> tuple[float, int | None]:
    printed = folder / "printed.txt"
    steps = ["--transcript", "--timeout", "1000", "-e", "wait 29900", "-e", "wait-for 9 STOP"]
    with printed.open("w") as output:
        seconds = cpu_time(Popen([program, "bench.tap", "--headless", *options, *steps], cwd=folder, stdout=output))
    return seconds, frames_done(printed)


def compare(folder: Path, program: Path, machine: str, rounds: int) -> None:
    times: dict[str, list[float]] = {name: [] for name in ["Fuse", *WAYS]}
    frames: dict[str, int] = {}
    for _ in range(rounds):
        for name in times:
            if name == "Fuse":
                taken, done = run_fuse(folder, machine)
            else:
                taken, done = run_spectris(folder, program, ["-m", machine, *WAYS[name]])
            if done is None:
                raise SystemExit(f"{name} did not finish the workload")
            times[name].append(taken)
            frames[name] = done
    for name, seconds in times.items():
        median = statistics.median(seconds)
        ratios = sorted(fuse / ours for fuse, ours in zip(times["Fuse"], seconds, strict=True))
        line = f"  {name:20} {frames[name]} frames  {median:5.2f} s"
        line += f"  {frames[name] / FRAME_RATE / median:4.0f} x real time"
        if name != "Fuse":
            line += f"  {statistics.median(ratios):.2f} x Fuse ({ratios[0]:.2f} to {ratios[-1]:.2f})"
            line += f", {min(times['Fuse']) / min(seconds):.2f} between the fastest runs"
        print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--program", type=Path, default=ROOT / "target/release/spectris")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(ROOT / "roms", folder / ".spectrum-roms")
        for title, make_tape, machine in WORKLOADS:
            print(title)
            (folder / "bench.tap").write_bytes(make_tape(folder))
            compare(folder, arguments.program.resolve(), machine, arguments.rounds)


if __name__ == "__main__":
    main()
