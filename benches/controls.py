#!/usr/bin/env python3
"""Measures how well spectris finds the keys of real games, against labels of their true keys.

Needs a release build, and a folder with the tapes that the labels name. Each game is loaded and started once, and its
snapshots are kept in target/controls/ for later runs.
"""

import argparse
import os
import subprocess
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

ROOT: Path = Path(__file__).resolve().parent.parent
DIRECTIONS: list[str] = ["left", "right", "up", "down"]
KEMPSTON: list[str] = [*DIRECTIONS, "fire", "fire2"]
# The seconds into play at which the controls are looked for, as the app goes on looking.
MOMENTS: list[int] = [0, 1, 2]
# The key that a gamepad's A presses when any key will do.
ANY_KEY: str = "enter"
# The most bytes in which two screens of the same moment of play differ. A screen has 6,912.
MOST_BYTES_APART: int = 500

Labels = dict[str, Any]


@dataclass(frozen=True)
class Options:
    program: Path
    folder: Path
    snapshots: Path


@dataclass
class Result:
    name: str
    labels: Labels
    found: dict[str, str]
    # The presses on the way into play that a gamepad could not have made.
    missed_presses: list[str]
    seconds: float

    def has(self, controls: list[str]) -> bool:
        return any(self.labels[control] for control in controls)

    def is_right(self, controls: list[str]) -> bool:
        """Whether each of the controls that the game has was found. The Kempston counts if the game responded to it."""
        labelled = [control for control in controls if self.labels[control]]
        return all(self.found.get(control) in [control, *self.labels[control].split()] for control in labelled)

    def is_idle(self, control: str) -> bool:
        """Whether the game lacks this direction, and the key that was given to it means nothing in the game."""
        meanings = " ".join(self.labels[name] for name in [*KEMPSTON[:5], "other", "harmful"]).split()
        return control in DIRECTIONS and not self.labels[control] and self.found[control] not in [control, *meanings]

    def idle_keys(self) -> list[str]:
        return [f"{control} {key}" for control, key in self.found.items() if self.is_idle(control)]

    def mistakes(self) -> list[str]:
        """The directions that were given a wrong key, and the controls that were given a harmful one."""
        wrong = []
        for control, key in self.found.items():
            is_wrong_direction = control in DIRECTIONS and key not in [control, *self.labels[control].split()]
            if (is_wrong_direction and not self.is_idle(control)) or key in self.labels["harmful"].split():
                wrong.append(f"{control} {key}")
        return wrong


def run(options: Options, file: Path, steps: list[str]) -> str:
    """What the steps print, with SYMBOL SHIFT named as the labels name it."""
    script = [word for step in steps for word in ("-e", step)]
    command: list[str | Path] = [options.program, file, "--headless", "--timeout", "1500", *script]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.replace("symbol", "sym")


def make_snapshots(options: Options, name: str, labels: Labels) -> None:
    """Saves the game before each press on the way into play, and when it is in play."""
    steps = ["wait-for-end"]
    for number, step in enumerate(labels["start"]):
        if step.startswith("press"):
            steps.append(f"save {options.snapshots}/{name}-{number}.szx")
        steps.append(step)
    run(options, options.folder / labels["file"], [*steps, f"save {options.snapshots}/{name}.szx"])


def picture_after(options: Options, snapshot: Path, steps: list[str]) -> bytes:
    picture = snapshot.with_suffix(".scr")
    run(options, snapshot, [*steps, f"save {picture}"])
    return picture.read_bytes()


def distance(one: bytes, other: bytes) -> int:
    return sum(own != others for own, others in zip(one, other, strict=True))


def gamepad_steps(options: Options, snapshot: Path, route: list[str], labels: Labels) -> list[str] | None:
    """What a player with a gamepad can do in place of the press that a route starts with, if anything will do."""
    step, *rest = route
    _, key, frames = step.split()
    offered = run(options, snapshot, ["find-keys"]).split()
    if key in offered or (offered == ["any"] and (key == ANY_KEY or labels.get("defines_keys", False))):
        return [step]
    # Any key may only bring up the menu in which this key is offered.
    to_menu = [f"press {ANY_KEY} 10", "wait 2s"]
    if offered == ["any"] and key in run(options, snapshot, [*to_menu, "find-keys"]).split():
        return [*to_menu, step]
    keys = [ANY_KEY if other == "any" else other for other in offered if other != "none"]
    others = [f"wait {frames}", *(f"press {other} {frames}" for other in keys)]
    soon = picture_after(options, snapshot, [step, "wait 2s"])
    in_play = picture_after(options, snapshot, route)
    # Each key changes the game's timing in its own way, so the pictures in play need only be alike.
    limit = min(MOST_BYTES_APART, distance(picture_after(options, snapshot, []), in_play) // 4)
    for other in others:
        is_same = picture_after(options, snapshot, [other, "wait 2s"]) == soon
        if is_same or distance(picture_after(options, snapshot, [other, *rest]), in_play) <= limit:
            return [other]
    return None


def missed_presses(options: Options, name: str, labels: Labels) -> list[str]:
    """Takes a game into play as a gamepad would, and returns the presses for which that needs the keyboard."""
    route = labels["start"]
    presses = [number for number, step in enumerate(route) if step.startswith("press")]
    missed = []
    moving = options.snapshots / f"{name}-gamepad.szx"
    for number, following in pairwise([*presses, len(route)]):
        snapshot = options.snapshots / f"{name}-{number}.szx" if number == presses[0] else moving
        steps = gamepad_steps(options, snapshot, route[number:], labels)
        if steps is None:
            missed.append(f"{number}:{route[number].split()[1]}")
        run(options, snapshot, [*(steps or [route[number]]), *route[number + 1 : following], f"save {moving}"])
    return missed


def find_controls(options: Options, snapshot: Path) -> dict[str, str]:
    """The first answer, with any controls that later answers add to it."""
    found: dict[str, str] = {}
    for seconds in MOMENTS:
        lines = run(options, snapshot, [f"wait {seconds}s", "find-controls"]).splitlines()
        answer = {control: key for control, key in map(str.split, lines)}
        pair = ("left", "right") if "left" in found else ("up", "down")
        if all(answer.get(control) == found[control] for control in pair if control in found):
            found = {control: key for control, key in answer.items() if key not in found.values()} | found
    return found


def measure(options: Options, game: tuple[str, Labels]) -> Result:
    name, labels = game
    in_play = options.snapshots / f"{name}.szx"
    if not in_play.exists():
        make_snapshots(options, name, labels)
    start = time.monotonic()
    found = find_controls(options, in_play)
    seconds = (time.monotonic() - start) / len(MOMENTS)
    return Result(name, labels, found, missed_presses(options, name, labels), seconds)


def share(title: str, verdicts: list[bool]) -> None:
    print(f"{title}: {sum(verdicts)} of {len(verdicts)} ({100 * sum(verdicts) / max(len(verdicts), 1):.0f}%)")


def report(results: list[Result]) -> None:
    for it in results:
        missing = [control for control in KEMPSTON[:5] if not it.is_right([control])]
        notes = {"not found": missing, "WRONG": it.mistakes(), "idle": it.idle_keys(), "not offered": it.missed_presses}
        said = "; ".join(f"{title}: {', '.join(items)}" for title, items in notes.items() if items)
        print(f"{it.name:30} {' '.join(it.found.get(control, '-') for control in KEMPSTON):32} {said}")
    for controls in (["left", "right"], ["up"], ["down"], ["fire"]):
        share(f"{' and '.join(controls)} found", [it.is_right(controls) for it in results if it.has(controls)])
    others = ["up", "down", "fire"]
    share("all of up, down and fire found", [it.is_right(others) for it in results if it.has(others)])
    share("a wrong direction or a harmful key", [bool(it.mistakes()) for it in results])
    share("a key that does nothing, for a direction that the game lacks", [bool(it.idle_keys()) for it in results])
    share("started with a gamepad", [not it.missed_presses for it in results])
    print(f"One search took {sum(it.seconds for it in results) / len(results):.2f} s on average")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("folder", type=Path, help="the tapes")
    parser.add_argument("--labels", type=Path, default=ROOT / "benches/controls/held-out.toml")
    parser.add_argument("--program", type=Path, default=ROOT / "target/release/spectris")
    given = parser.parse_args()
    options = Options(given.program.resolve(), given.folder.resolve(), ROOT / "target/controls")
    options.snapshots.mkdir(parents=True, exist_ok=True)
    games: dict[str, Labels] = tomllib.loads(given.labels.read_text())
    if missing := [labels["file"] for labels in games.values() if not (options.folder / labels["file"]).is_file()]:
        parser.error(f"{given.folder} lacks {', '.join(missing)}")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        report(list(pool.map(partial(measure, options), games.items())))


if __name__ == "__main__":
    main()
