#!/usr/bin/env python3
"""Fits the weights of the clues about a game's controls, and prints the table for src/trials/keys/choosing/clues.rs.

It learns from every game in benches/controls/ but those that are held out. Needs a release build, and the snapshots
that controls.py keeps. The guesses about up, down and fire follow from the weights that the build has, so run it again
after a large change.
"""

import argparse
import math
import os
import random
import tomllib
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from controls import DIRECTIONS, KEMPSTON, ROOT, Labels, Options, run

QUESTIONS: list[str] = ["Sideways", "Vertical", "LoneVertical", "Fire"]
SECONDS_INTO_PLAY: list[int] = [0, 1, 2, 4]
# How strongly each weight is pulled towards zero. A clue that few games have then keeps a small weight.
SHRINKAGE: float = 2.0
ROUNDS: int = 30
STEP: float = 0.5

# A question, and the name of a clue.
Weight = tuple[str, str]


@dataclass
class Guess:
    question: str
    keys: dict[str, str]
    clues: dict[Weight, float]


@dataclass
class Example:
    """Some rival guesses, with whether each is right. The last stands for there being no such controls."""

    clues: list[dict[Weight, float]]
    are_right: list[bool]


def guesses_at(options: Options, snapshot: Path, seconds: int) -> list[Guess]:
    """The guesses of one search, in order, without those that it made again after finding a harmful key."""
    guesses: dict[str, Guess] = {}
    for line in run(options, snapshot, [f"wait {seconds}s", "find-controls why"]).splitlines():
        question, _, keys, clues = line.split(": ")
        strengths: dict[Weight, float] = defaultdict(float)
        for name, strength in (clue.split("=") for clue in clues.split()):
            strengths[question, name] += float(strength)
        guesses.setdefault(keys, Guess(question, dict(key.split("=") for key in keys.split()), strengths))
    return list(guesses.values())


def merit(guess: Guess, labels: Labels) -> int:
    """The number of controls that a guess has right, or 0 if it has any wrong. An idle key is neither."""
    meanings = " ".join(labels[name] for name in [*KEMPSTON[:5], "other", "harmful"]).split()
    right = [control for control, key in guess.keys.items() if key in labels[control].split()]
    idle = [it for it, key in guess.keys.items() if it in DIRECTIONS and not labels[it] and key not in meanings]
    return len(right) if len(right) + len(idle) == len(guess.keys) else 0


def example_of(guesses: list[Guess], labels: Labels, is_menu: bool) -> Example:
    merits = [merit(guess, labels) for guess in guesses]
    best = max(merits, default=0)
    are_right = [0 < it == best for it in merits]
    return Example([*(guess.clues for guess in guesses), {}], [*are_right, is_menu or best == 0])


def examples_of(options: Options, game: tuple[str, Labels]) -> list[Example]:
    """Examples from some moments of play, and from the first and the last menu on the way there."""
    name, labels = game
    examples = []
    presses = [number for number, step in enumerate(labels["start"]) if step.startswith("press")]
    for number in {*presses[:1], *presses[-1:]}:
        guesses = guesses_at(options, options.snapshots / f"{name}-{number}.szx", 0)
        examples.append(example_of([it for it in guesses if "left" in it.keys], labels, is_menu=True))
    for seconds in SECONDS_INTO_PLAY:
        guesses = guesses_at(options, options.snapshots / f"{name}.szx", seconds)
        sideways = [it for it in guesses if "left" in it.keys]
        examples.append(example_of(sideways, labels, is_menu=False))
        if sideways and merit(sideways[0], labels):
            for controls in ({"up", "down"}, {"fire"}):
                examples.append(example_of([it for it in guesses if controls & set(it.keys)], labels, is_menu=False))
    return [example for example in examples if len(example.clues) > 1]


def slopes(example: Example, weights: dict[Weight, float]) -> dict[Weight, float]:
    """How fast the logarithm of the chance of a right answer rises with each weight."""
    odds = [math.exp(sum(weights[name] * strength for name, strength in clues.items())) for clues in example.clues]
    total = sum(odds)
    right = sum(own for own, is_right in zip(odds, example.are_right, strict=True) if is_right)
    result: dict[Weight, float] = defaultdict(float)
    for clues, own, is_right in zip(example.clues, odds, example.are_right, strict=True):
        share = is_right * own / right - own / total
        for name, strength in clues.items():
            result[name] += share * strength
    return result


def fit(examples: list[Example]) -> dict[Weight, float]:
    """Climbs to the likeliest weights with AdaGrad."""
    weights = {name: 0.0 for example in examples for clues in example.clues for name in clues}
    squares = dict.fromkeys(weights, 1.0)
    generator = random.Random(0)
    for _ in range(ROUNDS):
        for example in generator.sample(examples, len(examples)):
            for name, slope in slopes(example, weights).items():
                squares[name] += slope * slope
                weights[name] += STEP * slope / math.sqrt(squares[name])
            for name in weights:
                if name[1] != "Guessed":
                    weights[name] *= 1 - STEP * SHRINKAGE / len(examples) / math.sqrt(squares[name])
    return weights


def print_table(weights: dict[Weight, float]) -> None:
    for clue in sorted({name for _, name in weights}):
        row = ", ".join(f"{weights.get((question, clue), 0):z.1f}" for question in QUESTIONS)
        print(f"Self::{clue} => [{row}],")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--program", type=Path, default=ROOT / "target/release/spectris")
    given = parser.parse_args()
    options = Options(given.program.resolve(), Path(), ROOT / "target/controls")
    games: dict[str, Labels] = {}
    for path in sorted((ROOT / "benches/controls").glob("*.toml")):
        if path.stem != "held-out":
            games |= tomllib.loads(path.read_text())
    if missing := [name for name in games if not (options.snapshots / f"{name}.szx").is_file()]:
        parser.error(f"run controls.py with each file of labels first: there is no snapshot of {missing[0]}")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        examples = [example for some in pool.map(partial(examples_of, options), games.items()) for example in some]
    print_table(fit(examples))


if __name__ == "__main__":
    main()
