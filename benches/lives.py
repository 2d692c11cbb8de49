#!/usr/bin/env python3
"""Measures how well spectris finds infinite lives in real games. Each game's POK file is the second opinion.

Run benches/controls.py first, with each file of labels: it leaves a snapshot of each game in play in target/controls/.

Each game is played with random keys. A death is a run of the instruction that the POK file's cheat for infinite lives
changes. A game is left out if it has no such cheat, or if it has no death in five minutes. `find-lives` is asked after
the first death, and again after the second if it found nothing that works.
"""

import argparse
import os
import random
import re
import subprocess
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

ROOT: Path = Path(__file__).resolve().parent.parent
SNAPSHOTS: Path = ROOT / "target/controls"
CONTROLS: list[str] = ["left", "right", "up", "down", "fire"]
# Play is made of presses, each of which takes about half a second.
PRESSES: int = 600
PRESSES_BEFORE_ASKING: int = 3
PRESSES_AFTER_CHEATING: int = 240
# A POKE may change an instruction's operand, so the instruction may start this many bytes earlier.
LONGEST_OFFSET: int = 2
# An instruction that runs more often than this during one press is not a sign of a death.
MAX_RUNS_IN_A_DEATH: int = 2
# Two POKEs this close together are in the same routine.
SAME_ROUTINE: int = 12

# A number that a script prints to divide its output.
MARK: str = "54321"

Labels = dict[str, Any]
Pokes = list[tuple[int, int]]


@dataclass(frozen=True)
class Game:
    program: Path
    name: str
    presses: list[str]
    known_pokes: Pokes

    def run(self, steps: list[str]) -> str:
        command: list[str | Path] = [
            self.program,
            SNAPSHOTS / f"{self.name}.szx",
            "--headless",
            "--timeout",
            "1500",
        ]
        command += [word for step in steps for word in ("-e", step)]
        return subprocess.run(
            command, capture_output=True, text=True, check=False
        ).stdout

    def deaths(self) -> list[int]:
        """The indices of the presses during which a life is lost. Runs that come close together are one death."""
        address = self.known_pokes[0][0]
        labels = SNAPSHOTS / f"{self.name}.sym"
        offsets = range(-1, LONGEST_OFFSET + 1)
        labels.write_text(
            "".join(
                f"death{offset + 1}: EQU {address - offset}\n" for offset in offsets
            )
        )
        steps = [f"labels {labels}", "profile start"]
        for press in self.presses[:PRESSES]:
            steps += [press, "profile labels all", f"print {MARK}"]
        tables = self.run(steps).split(f"\n{MARK}")[:-1]
        rows = [
            re.findall(r"^death([1-9])(?:\s+\S+){3}\s+(\d+)", table, flags=re.MULTILINE)
            for table in tables
        ]
        counts = [
            {label: int(count) for label, count in it if int(count) > 0} for it in rows
        ]
        if not counts or not counts[-1]:
            return []
        runs = [0, *(it.get(min(counts[-1]), 0) for it in counts)]
        deaths = [
            index for index in range(len(counts)) if runs[index + 1] > runs[index]
        ]
        is_in_main_loop = any(
            runs[index + 1] - runs[index] > MAX_RUNS_IN_A_DEATH for index in deaths
        )
        return [] if is_in_main_loop else deaths

    def after(self, start: int, pokes: Pokes, steps: list[str]) -> str:
        """What the steps print, when the POKEs are made before the press with the index `start`."""
        return self.run(
            [
                *self.presses[:start],
                *(f"poke {address} {value}" for address, value in pokes),
                *steps,
            ]
        )

    def is_held_by_known_pokes(self, address: int, death: int) -> bool:
        """Whether the POK file's cheat stops the change that a death makes to a counter."""
        start = max(death - 1, 0)
        steps = [
            f"peek {address}",
            *self.presses[start : death + PRESSES_BEFORE_ASKING],
            f"peek {address}",
        ]
        held, free = (
            self.after(start, pokes, steps).split() for pokes in (self.known_pokes, [])
        )
        return len(held) == 2 and held[0] == held[1] and free[0] != free[1]

    def crashes(self, start: int, pokes: Pokes) -> bool:
        """Whether the machine resets or hangs within two minutes of play, and does not without the POKEs."""
        steps = [
            *self.presses[start : start + PRESSES_AFTER_CHEATING],
            "text",
            f"print {MARK}",
        ]
        endings = [self.after(start, it, steps) for it in (pokes, [])]
        has_crashed = [
            MARK not in ending or "Sinclair Research" in ending for ending in endings
        ]
        return has_crashed == [True, False]


@dataclass(frozen=True)
class Result:
    name: str
    verdict: str
    seconds: float
    answer: str
    known_pokes: Pokes


def infinite_lives(text: str) -> Pokes:
    for cheat in re.split(r"^N", text, flags=re.MULTILINE)[1:]:
        name, *lines = cheat.splitlines()
        if re.search(r"inf.*li[fv]e", name, flags=re.IGNORECASE):
            fields = [line[1:].split() for line in lines if line.startswith(("M", "Z"))]
            return [(int(address), int(value)) for _, address, value, *_ in fields]
    return []


def read_game(program: Path, folder: Path, name: str, labels: Labels) -> Game | None:
    pok = (folder / labels["file"]).with_suffix(".pok")
    pokes = infinite_lives(pok.read_text(errors="replace")) if pok.is_file() else []
    keys = [
        labels[control].split()[0].replace("sym", "symbol")
        for control in CONTROLS
        if labels[control]
    ]
    if not pokes or not keys:
        return None
    choices = random.Random(name)
    presses = [
        f"press {choices.choice(keys)} 22"
        for _ in range(PRESSES + PRESSES_AFTER_CHEATING)
    ]
    return Game(program, name, presses, pokes)


def ask(game: Game, death: int) -> Result:
    moment = death + PRESSES_BEFORE_ASKING
    start = time.monotonic()
    game.after(moment, [], ["rewind 0"])
    middle = time.monotonic()
    lines = game.after(moment, [], ["find-lives"]).splitlines()
    seconds = (time.monotonic() - middle) - (middle - start)
    if not lines:
        return Result(game.name, "nothing", seconds, "", game.known_pokes)
    address, *words = lines[0].split()
    pokes = [(int(word.split(",")[0]), int(word.split(",")[1])) for word in words]
    is_near = any(
        abs(ours - known) <= SAME_ROUTINE
        for ours, _ in pokes
        for known, _ in game.known_pokes
    )
    if game.crashes(moment, pokes):
        verdict = "crashes"
    elif is_near or game.is_held_by_known_pokes(int(address), death):
        verdict = "agrees"
    else:
        verdict = "differs"
    return Result(game.name, verdict, seconds, " | ".join(lines), game.known_pokes)


def measure(game: Game) -> list[Result]:
    """The result after each death, until one agrees with the POK file."""
    results: list[Result] = []
    for death in game.deaths()[:2]:
        if all(result.verdict != "agrees" for result in results):
            results.append(ask(game, death))
    return results


def report(games: list[list[Result]]) -> None:
    for *earlier, last in games:
        verdicts = ", ".join(result.verdict for result in [*earlier, last])
        print(
            f"{last.name:30} {verdicts:18} {last.seconds:.1f} s  {last.answer}  (POK: {last.known_pokes[:2]})"
        )
    for verdict in ["agrees", "differs", "nothing"]:
        count = sum(results[-1].verdict == verdict for results in games)
        print(f"{verdict}: {count} of {len(games)} ({100 * count / len(games):.0f}%)")
    print(
        f"agrees after one death: {sum(results[0].verdict == 'agrees' for results in games)}"
    )
    print(
        f"crashes: {sum(any(result.verdict == 'crashes' for result in results) for results in games)}"
    )
    times = sorted(result.seconds for results in games for result in results)
    print(
        f"A search took {times[len(times) // 2]:.1f} s, and at most {times[-1]:.1f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="the tapes and their POK files")
    parser.add_argument(
        "--tuning",
        action="store_true",
        help="use the third of the games that the search was tuned on",
    )
    parser.add_argument(
        "--program", type=Path, default=ROOT / "target/release/spectris"
    )
    given = parser.parse_args()
    labels: dict[str, Labels] = {}
    for path in (ROOT / "benches/controls").glob("*tuning.toml"):
        labels |= tomllib.loads(path.read_text())
    labels = {
        name: labels[name]
        for index, name in enumerate(sorted(labels))
        if (index % 3 == 0) == given.tuning
    }
    if missing := [
        name for name in labels if not (SNAPSHOTS / f"{name}.szx").is_file()
    ]:
        parser.error(
            f"benches/controls.py has made no snapshot of {', '.join(missing)}"
        )
    games = map(
        partial(read_game, given.program.resolve(), given.folder),
        labels,
        labels.values(),
    )
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        report(
            [results for results in pool.map(measure, filter(None, games)) if results]
        )


if __name__ == "__main__":
    main()
