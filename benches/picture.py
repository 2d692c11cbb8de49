#!/usr/bin/env python3
"""Measures each way of drawing the picture, in full screen at 1920x1080, with every line changing at every frame.

Needs a release build, Openbox, and what window.py needs.
"""

import os
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path
from subprocess import Popen

from window import FLICKER, SPECTRIS, ask, cpu_seconds, running, start_servers

WIDTH: int = 1920
HEIGHT: int = 1080
SECONDS: int = 10
SETTINGS: list[str] = [
    'scaling = "whole"',
    'scaling = "fill"',
    'filter = "scanlines"',
    'filter = "television"',
    "blend = true",
    'scaling = "fill"\nfilter = "television"\nblend = true',
]


def pictures_sent(process: Popen[bytes]) -> float:
    """Nearly all that the program writes is pixels, to the X server."""
    written = Path(f"/proc/{process.pid}/io").read_text().split("wchar:")[1].split()[0]
    return int(written) / (4 * WIDTH * HEIGHT)


def measure(settings: str) -> None:
    folder = Path(os.environ["HOME"]) / ".config/spectris"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "settings.toml").write_text(settings)
    with running(SPECTRIS, "--no-sound", "--script", "-") as spectris:
        ask(spectris, *FLICKER, "wait 1s")
        subprocess.run(["xdotool", "key", "F11"], check=True)
        ask(spectris, "wait 1s")
        geometry = subprocess.check_output(["xdotool", "getactivewindow", "getwindowgeometry"], text=True)
        assert f"{WIDTH}x{HEIGHT}" in geometry, geometry
        start, cpu, pictures = time.monotonic(), cpu_seconds(spectris), pictures_sent(spectris)
        time.sleep(SECONDS)
        pictures, cpu = pictures_sent(spectris) - pictures, cpu_seconds(spectris) - cpu
        rate = pictures / (time.monotonic() - start)
    name = settings.replace("\n", ", ")
    print(f"{name:52} {rate:.1f} pictures a second, {1000 * cpu / pictures:.1f} ms each", flush=True)


def main() -> None:
    with ExitStack() as stack:
        start_servers(stack, f"{WIDTH}x{HEIGHT}")
        stack.enter_context(running("openbox"))
        time.sleep(2)
        for settings in SETTINGS:
            measure(settings)


if __name__ == "__main__":
    main()
