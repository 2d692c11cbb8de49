#!/usr/bin/env python3
"""Plays Tetris on a made-up terminal, and measures the bytes, the CPU, and the lag on a slow link.

Needs a release build. The link has a buffer of any size, as SSH has, and then a fixed speed.
"""

import fcntl
import os
import pty
import select
import struct
import subprocess
import tempfile
import termios
import time
from collections import deque

from window import FLICKER, SPECTRIS, TETRIS, cpu_seconds
from workloads import steps

SECONDS: int = 15
WARM_UP: int = 4
QUESTION: bytes = b"\x1b[c"
ANSWER: bytes = b"\x1b[?62c"


def measure(title: str, mode: str, size: tuple[int, int], script: list[str], speed: float = 1e9) -> None:
    """`speed` is the link's, in bytes a second."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(ours, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 10 * size[0], 20 * size[1]))
    with tempfile.TemporaryDirectory() as home:
        command = ["setsid", "--ctty", str(SPECTRIS), "tetris.tap", f"--terminal={mode}", "--no-sound", *steps(*script)]
        process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env={"HOME": home})
        start, answers, tail = time.monotonic(), deque[float](), b""
        free_at, sent, cpu, lag = start, 0, None, 0.0
        while (now := time.monotonic()) < start + WARM_UP + SECONDS:
            if cpu is None and now > start + WARM_UP:
                sent, cpu, lag = 0, cpu_seconds(process), 0.0
            if select.select([ours], [], [], 0.002)[0]:
                data = os.read(ours, 1 << 16)
                sent, free_at = sent + len(data), max(free_at, now) + len(data) / speed
                answers.extend([free_at] * (tail + data).count(QUESTION))
                tail, lag = data[-2:], max(lag, free_at - now)
            while answers and answers[0] <= now:
                answers.popleft()
                os.write(ours, ANSWER)
        share = (cpu_seconds(process) - (cpu or 0)) / SECONDS
        process.kill()
        process.wait()
    print(f"{title:44} {sent / SECONDS / 1000:7.1f} KB a second, {share:5.1%} of a core, lag at most {lag:.2f} s")


def main() -> None:
    measure("Tetris, text, 80x24", "text", (80, 24), TETRIS)
    for mode in ["blocks", "sixel", "kitty"]:
        measure(f"Tetris, {mode}, 160x50", mode, (160, 50), TETRIS)
    measure("A flashing border, text, 80x24", "text", (80, 24), FLICKER)
    measure("The same at 10 KB a second", "text", (80, 24), FLICKER, 10_000)
    measure("A flashing border, kitty, 160x50", "kitty", (160, 50), FLICKER)
    measure("A flashing border, sixel, 160x50", "sixel", (160, 50), FLICKER)


if __name__ == "__main__":
    main()
