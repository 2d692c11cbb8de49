#!/usr/bin/env python3
"""Opens each tape of a folder twice in a window, and times each opening from the command to the end of the load.

The load is over when spectris first sleeps between two frames. Needs a release build and what window.py needs.
"""

import argparse
import statistics
import time
from contextlib import ExitStack
from pathlib import Path

from window import SPECTRIS, running, start_servers

LONGEST_LOAD: float = 30


def seconds_to_open(tape: Path) -> float:
    start = time.monotonic()
    with running(SPECTRIS, tape) as spectris:
        waiting_in = Path(f"/proc/{spectris.pid}/wchan")
        while "nanosleep" not in waiting_in.read_text() and time.monotonic() < start + LONGEST_LOAD:
            if spectris.poll() is not None:
                raise SystemExit(f"spectris could not open {tape}")
            time.sleep(0.002)
        return time.monotonic() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only one tape in N")
    given = parser.parse_args()
    tapes = sorted(file for file in given.folder.iterdir() if file.suffix.lower() in {".tap", ".tzx", ".pzx"})
    if not tapes:
        parser.error(f"{given.folder} has no tapes")
    pairs: list[tuple[float, float]] = []
    with ExitStack() as stack:
        start_servers(stack)
        for tape in tapes[:: given.every]:
            first = seconds_to_open(tape)
            pairs.append((first, seconds_to_open(tape)))
            print(f"{tape.name:48} {first:.2f} {pairs[-1][1]:.2f}", flush=True)
    for title, times in zip(["first", "second"], zip(*pairs, strict=True), strict=True):
        ninth_decile = sorted(times)[len(times) * 9 // 10]
        print(f"{title}: median {statistics.median(times):.2f} s, 9 in 10 {ninth_decile:.2f}, at most {max(times):.2f}")


if __name__ == "__main__":
    main()
