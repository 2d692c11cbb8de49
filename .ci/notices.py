#!/usr/bin/env python3
"""Prints the licences of spectris and of everything that is compiled into it, for a package."""

import argparse
import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

ROOT: Path = Path(__file__).resolve().parent.parent
RULE: str = f"\n\n{'-' * 80}\n\n"
OTHERS: str = """Amstrad keeps the copyright of the ROMs, and has permitted them to be redistributed with emulators.
The licence above does not cover the original Tetris, which tapes/README.md in the manual credits.
The source of each Rust crate below is on crates.io, under its name and version."""


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, encoding="utf-8")


def licence_texts(folder: Path) -> list[str]:
    """The texts of a crate's licence files. A font's is beside the font, so the whole crate is searched."""
    paths = [path for path in sorted(folder.rglob("*")) if re.match("licen[cs]e|copying|notice", path.name, re.I)]
    return [path.read_text(errors="replace").strip() for path in paths if path.is_file()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", help="the target that the package is for, such as x86_64-pc-windows-gnu")
    target: str = parser.parse_args().target
    tree = cargo("tree", "--package=spectris", f"--target={target}", "--edges=normal,no-proc-macro", "--prefix=none")
    compiled_in = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    crates: list[str] = []
    users_of_text: dict[str, list[str]] = defaultdict(list)
    for crate in json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", target))["packages"]:
        name = f"{crate['name']} v{crate['version']}"
        if name in compiled_in and crate["source"]:
            crates.append(f"{name}: {crate['license']}")
            for text in licence_texts(Path(crate["manifest_path"]).parent):
                users_of_text[text].append(crate["name"])
    texts = [f"For {', '.join(names)}:\n\n{text}" for text, names in users_of_text.items()]
    print(RULE.join([f"spectris\n\n{(ROOT / 'LICENSE').read_text().strip()}", OTHERS, "\n".join(crates), *texts]))


if __name__ == "__main__":
    main()
