"""What the benchmarks run: our own small programs, and any folder of games. Each becomes a snapshot."""

import re
import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path

ROOT: Path = Path(__file__).resolve().parent.parent
SPECTRIS: Path = ROOT / "target/release/spectris"
GAME_SUFFIXES: set[str] = {".szx", ".z80", ".sna", ".tap", ".tzx", ".pzx"}
# The keys that start most games.
USUAL_START: str = "".join(f"press {key} 10\nwait 2s\n" for key in ["space", "1", "0", "enter", "s", "fire"])


@dataclass(frozen=True)
class Workload:
    """`arguments` bring spectris to the point from which the workload is measured."""

    title: str
    arguments: list[str]

    def save(self, program: Path, *files: Path) -> None:
        command = [str(program), "--headless", *self.arguments, *steps(*(f"save {file}" for file in files))]
        subprocess.run(command, check=True, capture_output=True)


def steps(*lines: str) -> list[str]:
    return [word for line in lines for word in ("-e", line)]


def large_listing() -> str:
    """A listing that makes a program of 41,000 bytes."""
    lines = (ROOT / "tapes/tetris.bas").read_text().splitlines() * 24
    return "".join(f"{number} {line.split(' ', 1)[1]}\n" for number, line in enumerate(lines, 1))


def assembled(title: str, name: str, folder: Path, machine: str = "48") -> Workload:
    source, code = ROOT / f"benches/programs/{name}.asm", folder / f"{name}.bin"
    subprocess.run(["pasmo", "--bin", source, code], check=True)
    origin = int(re.findall(r"org (\d+)", source.read_text())[0])
    poke = f"poke {origin} {' '.join(map(str, code.read_bytes()))}"
    start = steps(f"type CLEAR {origin - 1}", poke, f"type RANDOMIZE USR {origin}", "wait 1s")
    return Workload(title, ["-m", machine, *start])


def own(folder: Path) -> list[Workload]:
    return [
        Workload("Tetris", [str(ROOT / "tapes/tetris.tap"), *steps("type RUN 30", "wait-for Score")]),
        assembled("Contended redraw", "redraw", folder),
        assembled("128K music", "music", folder, machine="128"),
        assembled("Sprites", "sprites", folder),
        assembled("Block instructions", "blocks", folder),
        assembled("Keyboard scan", "scan", folder),
        assembled("Beeper tune", "beeper", folder),
        Workload("Waiting: the prompt", steps("type CLS")),
        Workload("Waiting: 128K menu", ["-m", "128", *steps("wait 2s")]),
        Workload("Waiting: INPUT", steps("type INPUT a")),
        Workload("Waiting: INKEY$", steps('type 10 IF INKEY$="" THEN GO TO 10', "type RUN")),
        assembled("Waiting: any key", "wait-key", folder),
        assembled("Waiting: KEY-SCAN", "wait-scan", folder),
        assembled("Waiting: frames", "wait-frame", folder),
    ]


def games(source: Path, folder: Path) -> list[Workload]:
    """Each game twice: as it opens, and in play. A script NAME.start beside a game says how to start it."""
    usual = folder / "usual.start"
    usual.write_text(USUAL_START)
    found: list[Workload] = []
    for file in sorted(file for file in source.iterdir() if file.suffix.lower() in GAME_SUFFIXES):
        opened = [str(file), "-m", "auto", "--timeout", "1000"]
        if file.suffix.lower() in {".tap", ".tzx", ".pzx"}:
            opened += steps("wait-for-end", "wait 5s")
        script = file.with_suffix(".start") if file.with_suffix(".start").exists() else usual
        found.append(Workload(f"{file.stem}, menu", opened))
        found.append(Workload(f"{file.stem}, in play", [*opened, "--script", str(script)]))
    return found


def labelled_games() -> list[Workload]:
    """The games that benches/controls.py has taken into play."""
    names = [name for file in (ROOT / "benches/controls").glob("*.toml") for name in tomllib.loads(file.read_text())]
    snapshots = [ROOT / f"target/controls/{name}.szx" for name in sorted(names)]
    return [Workload(f"{file.stem}, in play", [str(file)]) for file in snapshots if file.exists()]
