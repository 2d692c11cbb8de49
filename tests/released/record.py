#!/usr/bin/env python3
"""Fills in the results of the commands in a file of scripts/ that have none yet. README.md has the form.

Give it a build of the release, and never a later one. A result that is already there is left as it is.
"""

import argparse
import gzip
import hashlib
import os
import re
import subprocess
import tempfile
from pathlib import Path

HERE: Path = Path(__file__).resolve().parent
# A command's line, and the lines that belong to it.
COMMAND: re.Pattern[str] = re.compile(r"^\$ .*\n(?:[><|~=?].*\n)*", re.MULTILINE)


def unpack(source: Path, folder: Path) -> None:
    for path in source.iterdir():
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        (folder / path.name.removesuffix(".gz")).write_bytes(data)


def with_results(command: str, program: Path, folder: Path) -> str:
    lines = command.splitlines()

    def marked(mark: str) -> list[str]:
        return [line[2:] for line in lines if line[0] == mark]

    arguments = lines[0].split()[2:] + [word for step in marked(">") for word in ("-e", step)]
    typed = "".join(f"{step}\n" for step in marked("<"))
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    run = subprocess.run(
        [program, *arguments], cwd=folder, env=environment, input=typed, stdout=subprocess.PIPE, encoding="utf-8"
    )
    if marked("?"):
        return command
    output = [] if marked("~") else [f"| {line}" if line else "|" for line in run.stdout.splitlines()]
    sums = [f"= {name} {hashlib.sha1((folder / name).read_bytes()).hexdigest()}" for name in marked("=")]
    given = [line for line in lines if line[0] != "="]
    return "".join(f"{line}\n" for line in [*given, *output, *sums, f"? {run.returncode}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="a build of the release")
    parser.add_argument("script", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, program = Path(name), arguments.program.resolve()
        unpack(HERE / "inputs", folder)
        if arguments.script.name != "writing.txt":
            unpack(HERE / "written", folder)
        text = arguments.script.read_text(encoding="utf-8")
        text = COMMAND.sub(lambda command: with_results(command[0], program, folder), text)
        arguments.script.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
