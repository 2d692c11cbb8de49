#!/usr/bin/env python3
"""Counts the host's instructions for a frame of each of our own workloads, with callgrind.

Given two programs, it also prints the change from the first to the second. Needs valgrind and pasmo.
"""

import argparse
import os
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import workloads


def count(program: Path, arguments: list[str], frames: int) -> int:
    """The instructions of a whole run that waits for so many frames, start-up included."""
    callgrind = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={os.devnull}"]
    command = [*callgrind, str(program), "--headless", *arguments, "-e", f"wait {frames}"]
    run = subprocess.run(command, capture_output=True, text=True)
    total = re.search(r"Collected : (\d+)", run.stderr)
    if run.returncode != 0 or total is None:
        raise SystemExit(f"{program} did not finish the workload:\n{run.stderr}")
    return int(total[1])


def for_a_frame(program: Path, arguments: list[str], frames: int) -> float:
    """Starting costs the same in a long run as in a short one, so the difference leaves it out."""
    lengths = [1, 1 + frames]
    with ThreadPoolExecutor(len(lengths)) as pool:
        short, long = pool.map(lambda length: count(program, arguments, length), lengths)
    return (long - short) / frames


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, nargs="?", default=workloads.SPECTRIS)
    parser.add_argument("changed", type=Path, nargs="?", help="a program to compare with the first")
    parser.add_argument("--frames", type=int, default=100, help="frames to count over (default: %(default)s)")
    parser.add_argument("--draw", action="store_true", help="draw every frame, as a window does")
    arguments = parser.parse_args()
    if arguments.frames < 1:
        parser.error("--frames must be at least 1")
    programs = [program.resolve() for program in (arguments.program, arguments.changed) if program]
    way = ["--draw-every-frame"] if arguments.draw else []
    with tempfile.TemporaryDirectory() as name:
        snapshot = Path(name) / "start.szx"
        for workload in workloads.own(Path(name)):
            workload.save(programs[0], snapshot)
            counts = [for_a_frame(program, [str(snapshot), *way], arguments.frames) for program in programs]
            change = f"  {counts[1] / counts[0] - 1:+.2%}" if arguments.changed else ""
            print(f"{workload.title:20}", " ".join(f"{each:11,.0f}" for each in counts) + change, flush=True)


if __name__ == "__main__":
    main()
