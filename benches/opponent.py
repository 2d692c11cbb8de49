#!/usr/bin/env python3
"""Measures how well the modern Tetris's computer plays at each strength: opponent.py [GAMES]

Needs a release build, or another in SPECTRIS. It plays tapes/tetris-modern.tap, and not the copy that is built in.
Every figure is in the Spectrum's time, so it is the same on any computer.
"""

import os
import random
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT: Path = Path(__file__).resolve().parent.parent
SPECTRIS: str = os.environ.get("SPECTRIS", str(ROOT / "target/release/spectris"))
TAPE: Path = ROOT / "tapes/tetris-modern.tap"
STRENGTHS: list[str] = ["EASY", "MEDIUM", "HARD"]
# The keys at the title.
MARATHON: str = "1"
DUEL: str = "2"
SPRINT: str = "4"
FRAMES_A_SECOND: int = 50
IS_OVER: str = "dpeek scene != playing"
HAS_200_ROWS: str = "[player_1+LINES] == 2"
# Gives all fifteen levels the speed of the first.
STAY_AT_LEVEL_1: str = "poke speeds" + " 5 0" * 15


@dataclass
class Result:
    """The first player's."""

    rows: int
    has_lost: bool
    seconds: float


def play(mode: str, strengths: list[str], seed: int, before: str = "wait 1") -> Result:
    """Plays one game, to its end or to 200 rows."""
    steps = ["wait-for ONE PLAYER", "wait 10", before, "until frame_done", f"poke luck {seed % 256} {seed // 256}"]
    steps += [f"press {mode}", "until frame_done"]
    for player, strength in enumerate(strengths, 1):
        steps += [f"set ix player_{player}", f"set a {strength}", "call start_opponent"]
    steps += ["wait-until dpeek (player_1+STATE) == falling", "print frame"]
    steps += [f"wait-until {IS_OVER}" + ("" if mode == DUEL else f" or {HAS_200_ROWS}"), "print frame"]
    steps += ["print [player_1+HAS_LOST]", "print [player_1+LINES] * 256 + [player_1+LINES+1]"]
    command = [SPECTRIS, str(TAPE), "--headless", "--timeout", "9999", "--labels", str(TAPE.with_suffix(".sym"))]
    command += [part for step in steps for part in ("-e", step)]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    start, end, has_lost, rows_in_bcd = (int(line.split()[0]) for line in printed.splitlines())
    return Result(int(f"{rows_in_bcd:x}"), has_lost == 1, (end - start) / FRAMES_A_SECOND)


def report(name: str, results: list[Result]) -> None:
    good = [result.seconds for result in results if not result.has_lost]
    time = f", in a median of {statistics.median(good):.0f} s" if good else ""
    rows = statistics.median(result.rows for result in results)
    print(f"  {name}: {len(good)} of {len(results)}{time}; median rows {rows:.0f}", flush=True)


def main(games: str = "50") -> None:
    seeds = random.Random(1982).sample(range(1, 65_536), int(games))
    for place, strength in enumerate(STRENGTHS):
        print(strength.lower())
        report("finishes a sprint", [play(SPRINT, [strength], seed) for seed in seeds])
        report("200 rows, staying at level 1", [play(MARATHON, [strength], seed, STAY_AT_LEVEL_1) for seed in seeds])
        report("200 rows, rising from level 1", [play(MARATHON, [strength], seed) for seed in seeds])
        for weaker in STRENGTHS[:place][-1:]:
            report(f"beats {weaker.lower()}", [play(DUEL, [strength, weaker], seed) for seed in seeds])


if __name__ == "__main__":
    main(*sys.argv[1:])
