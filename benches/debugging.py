#!/usr/bin/env python3
"""Times Tetris with each kind of break and step, going back, and reading a source map. Needs a release build."""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from subprocess import DEVNULL, PIPE

from workloads import SPECTRIS, steps

PROMPT: list[str] = [str(SPECTRIS), "tetris.tap", "--headless"]
# Types RUN 30, and stops at the ROM's CALL LINE-RUN, which returns only when the game ends.
TO_CALL: list[str] = ["wait-for 0 OK", "break 0x1300", *(f"press {key}" for key in "run30"), "hold enter", "continue"]
START: list[str] = [*PROMPT, *steps(*TO_CALL, "release enter", "delete")]
ROUNDS: int = 5
SECONDS: int = 100
MAP_LINES: int = 100_000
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
# These never end either, except `step`, whose count is the instructions of about that many seconds.
STEPS: list[list[str]] = [[f"step {SECONDS * 385_000}"], ["next"], ["step", "finish"]]


def seconds_for(*lines: str) -> float:
    arguments = steps(*lines)
    start = time.perf_counter()
    run = subprocess.run([*START, "--timeout", str(SECONDS), *arguments], stdout=DEVNULL, stderr=PIPE, text=True)
    if "timed out" not in run.stderr and not lines[-1].startswith("step"):
        raise SystemExit(f"{lines} did not run to the end: {run.stderr}")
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


def seconds_to_read_map() -> float:
    """Every tenth line of the map is a label, and each of the others is an instruction."""
    records = ["|SLD.data.version|1"]
    for number in range(MAP_LINES):
        bank, offset = divmod(number, 0x4000)
        kind = "T|" if number % 10 else f"F|label{number}"
        records.append(f"part{number // 1000}.asm|{number % 1000 + 1}||0|{bank}|{0xC000 + offset}|{kind}")
    with tempfile.TemporaryDirectory() as folder:
        source_map = Path(folder) / "large.sld"
        source_map.write_text("\n".join(records))
        start = time.perf_counter()
        command = [str(SPECTRIS), "--headless", "-m", "128", "--labels", str(source_map), *steps("break part99.asm:5")]
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - start


def main() -> None:
    for lines in [[setting, "continue"] for setting in SETTINGS] + STEPS:
        ratios = [seconds_for("continue") / seconds_for(*lines) for _ in range(ROUNDS)]
        print(f"{', '.join(lines):40} {statistics.median(ratios):.0%} of the speed", flush=True)
    times = times_to_go_back()
    print(f"back 100000: median {1000 * statistics.median(times):.0f} ms, longest {1000 * max(times):.0f} ms")
    print(f"A source map of {MAP_LINES} lines: {seconds_to_read_map():.2f} s")


if __name__ == "__main__":
    main()
