#!/usr/bin/env python3
"""Runs the self-checking test programs of docs/accuracy.md from a folder of downloads.

Needs a release build. A program that is missing from the folder counts as a failure.
"""

import argparse
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

SPECTRIS: Path = Path(__file__).resolve().parent.parent / "target/release/spectris"


@dataclass(frozen=True)
class Check:
    file: str
    steps: list[str]
    # Each pattern, and how many times it must match what the program prints.
    expected: dict[str, int]
    options: list[str] = field(default_factory=list)
    # The program draws its own text, so the last screen is read in place of a transcript.
    from_screen: bool = False


def raxoft(name: str) -> Check:
    return Check(f"{name}.tap", ["wait-for Result:"], {r"Result: all tests passed\.": 1, "OK$": 156})


def zex(name: str) -> Check:
    return Check(f"{name}.tap", ["wait-for Tests complete"], {"OK$": 67})


def woodmass(key: str, count: int) -> Check:
    steps = ["wait-for Exit to BASIC", "wait 1s", f"press {key}", "wait-for All tests finished"]
    return Check("z80tests.tap", steps, {"passed$": count, "failed": 0})


def butler(timings: str, options: list[str], file: str = "timing_tests_48k_v1.0.z80") -> Check:
    expected = {re.escape(f"({timings}) timings detected"): 1, "All Tests Complete 100% Pass": 1}
    return Check(file, ["type", "wait-for All Tests Complete"], expected, options)


def halt2int(timings: str, options: list[str]) -> Check:
    return Check("halt2int.tap", ["wait-for 0 OK"], {f"Float: {timings} +HALT: {timings}": 1}, options, True)


def tr_dos(command: str) -> list[str]:
    return [f"type RANDOMIZE USR 15619: REM : {command}", "wait-for-end"]


def saving_to(disk: str) -> Check:
    steps = ["wait-for Spectron 001", "wait-for-end", "type NEW", "type 10 PRINT 6*7", *tr_dos('SAVE "mine" LINE 10')]
    steps += ["type NEW", *tr_dos('RUN "mine"'), "expect 42", *tr_dos('FORMAT "fresh"'), *tr_dos("CAT")]
    # A disk of 80 cylinders and two sides has 2,560 sectors, and the first 16 are not for files.
    return Check(disk, steps, {"Title: fresh": 1, "^0 File": 1, "2544 Free": 1}, from_screen=True)


M128: list[str] = ["-m", "128"]
CHECKS: list[Check] = [
    zex("zexdoc"),
    zex("zexall"),
    *map(raxoft, ["z80full", "z80ccf", "z80memptr", "z80doc"]),
    woodmass("1", 47),
    woodmass("2", 58),
    Check("z80bltst.tap", ["wait-for 0 OK"], {r"\b(\w\w)=\1\b": 60, "=": 60}, from_screen=True),
    butler("Early", []),
    butler("Late", ["--late-timings"]),
    butler("Early", [], "Timing_Tests-48k_v1.0.sna"),
    Check(
        "floatspy.tap",
        ["wait 10s", "press t 1s", "wait-for Test completed"],
        {"T_OFS: 29 ": 1, "TIME: 14347 ": 1, "Floating bus  OK  for ULA 48K": 1},
        from_screen=True,
    ),
    Check("fusetest.tap", ["wait-for 0 OK"], {r"0x8000 \+ 0x9100": 1, "type: 48K": 1, "passed": 10, "skipped": 2}),
    halt2int("Early", []),
    halt2int("Late", ["--late-timings"]),
    Check(
        "int_skip.tap",
        ["wait 20s"],
        {r"\| +0 \|OK ": 5, r"\| +5\d \|OK ": 1, "signal: +2$": 1, "CPU bug": 2},
        from_screen=True,
    ),
    Check("z80bltst.tap", ["wait-for 0 OK"], {r"\b(\w\w)=\1\b": 60, "=": 60}, M128, True),
    Check(
        "floatspy.tap",
        ["wait 10s", "press t 1s", "wait-for Test completed"],
        {"T_OFS: 25 ": 1, "TIME: 14368 ": 1, "Floating bus  OK  for ULA 128K": 1},
        M128,
        from_screen=True,
    ),
    Check("fusetest.tap", ["wait-for 0 OK"], {r"0x8000 \+ 0x94fc": 1, "type: 128K": 1, "passed": 12}, M128),
    *(
        Check(
            "fusetest.tap", ["wait-for 0 OK"], {"0x94fc": 1, r"type: \+3": 1, "passed": 9, "skipped": 3}, ["-m", name]
        )
        for name in ["plus2a", "plus3"]
    ),
    # It takes a Pentagon for a Timex, so only the length of the frame counts.
    Check("fusetest.tap", ["wait-for 0 OK"], {r"0x8000 \+ 0x9800": 1}, ["-m", "pentagon"]),
    Check("z80bltst.trd.zip", ["wait 40s"], {r"\b(\w\w)=\1\b": 60, "=": 60}, from_screen=True),
    Check("int_skip.trd.zip", ["wait 25s"], {r"\| +0 \|OK ": 5, r"\| +49 \|OK ": 1}, from_screen=True),
    saving_to("Test Disk.trd"),
    saving_to("Test Disk.scl"),
    Check("TLTT - Plus 3 Disk.dsk", ["wait-for P100", "wait 20s"], {"Ten Liner Teletext +DISK": 1}, from_screen=True),
    Check("aydetect.tap", ["wait 40s"], {"AY-3-891x": 1}, M128, True),
    Check("p128.z80", [], {"1 REM": 1}, from_screen=True),
    Check("pplus2.z80", [], {"1 REM": 1}, from_screen=True),
    Check("exolon.rzx", ["wait-for-end", "regs"], {"PC=754C SP=680E": 1}),
    Check("harddrivin.rzx", ["wait-for-end", "regs"], {"PC=D553 SP=FFF4": 1}),
]


def fault(check: Check, folder: Path) -> str | None:
    steps = [*check.steps, "wait 1s", *(["text"] if check.from_screen else [])]
    timeout = "15000" if check.file.startswith(("zex", "exolon")) else "1000"
    command = [str(SPECTRIS), str(folder / check.file), "--headless", "--timeout", timeout, *check.options]
    command += [] if check.from_screen else ["--transcript"]
    command += [part for step in steps for part in ("-e", step)]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        return result.stderr.strip()
    for pattern, count in check.expected.items():
        found = len(re.findall(pattern, result.stdout, re.MULTILINE))
        if found != count:
            return f"expected {count} of /{pattern}/, found {found}, in:\n{result.stdout}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--quick", action="store_true", help="leave out zexdoc and zexall, which take minutes")
    arguments = parser.parse_args()
    checks = [check for check in CHECKS if not (arguments.quick and check.file.startswith("zex"))]
    failed = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        problems = pool.map(lambda check: fault(check, arguments.folder), checks)
        for check, problem in zip(checks, problems, strict=True):
            failed += problem is not None
            print(" ".join([check.file, *check.options]), "ok" if problem is None else f"FAILED: {problem}", flush=True)
    print(f"{len(checks) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
