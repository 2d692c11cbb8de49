#!/usr/bin/env python3
"""Times Tetris with each kind of break set, and times going back. Needs a release build."""

import statistics
import subprocess
import time
from pathlib import Path
from subprocess import DEVNULL, PIPE

PROGRAM: Path = Path(__file__).resolve().parent.parent / "target/release/spectris"
START: list[str] = [str(PROGRAM), "tetris.tap", "--headless", "-e", "type RUN 30"]
ROUNDS: int = 5
SECONDS: int = 100
# None of these ever stops, so `continue` runs until it times out.
SETTINGS: list[str] = [
    "break 0x8000",
    "break line 9999",
    "break line 50 if y > 99",
    "break CALCULATE if sp == 0",
    "watch 0x8000",
    "watch FRAMES if value > 255",
    "profile start",
]


def seconds_for(*steps: str) -> float:
    arguments = [word for step in steps for word in ("-e", step)]
    start = time.perf_counter()
    run = subprocess.run([*START, "--timeout", str(SECONDS), *arguments], stdout=DEVNULL, stderr=PIPE, text=True)
    if "timed out" not in run.stderr:
        raise SystemExit(f"{steps} did not run to the end: {run.stderr}")
    return time.perf_counter() - start


def times_to_go_back() -> list[float]:
    with subprocess.Popen([*START, "--script", "-"], stdin=PIPE, stdout=PIPE, stderr=DEVNULL, text=True) as program:
        def timed(step: str) -> float:
            assert program.stdin and program.stdout
            start = time.perf_counter()
            print(step, "regs", sep="\n", file=program.stdin, flush=True)
            program.stdout.readline()
            return time.perf_counter() - start

        timed("wait 30s")
        return [timed("back 100000") for _ in range(20)]


def main() -> None:
    for setting in SETTINGS:
        ratios = [seconds_for("continue") / seconds_for(setting, "continue") for _ in range(ROUNDS)]
        print(f"{setting:30} {statistics.median(ratios):.0%} of the speed", flush=True)
    times = times_to_go_back()
    print(f"back 100000: median {1000 * statistics.median(times):.0f} ms, longest {1000 * max(times):.0f} ms")


if __name__ == "__main__":
    main()
