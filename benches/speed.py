#!/usr/bin/env python3
"""Runs each workload in Fuse and in spectris in turn, drawing every frame, and compares their CPU times.

With no folder it runs our own workloads. Needs a release build, and Debian's fuse-emulator-sdl and pasmo.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

import workloads
from workloads import ROOT, SPECTRIS


def fuse_seconds(snapshot: Path, frames: int) -> float:
    """The CPU time of so many frames, without that of starting. Fuse's home is the snapshot's folder."""
    home = snapshot.parent
    settings = {"HOME": home, "SDL_VIDEODRIVER": "dummy", "LD_PRELOAD": home / "libstopwatch.so", "FUSE_FRAMES": frames}
    environment = os.environ | {name: str(value) for name, value in settings.items()}
    command = ["fuse-sdl", "--no-sound", "--speed", "1000000", "--kempston", snapshot.name]
    run = subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True, check=True, timeout=60)
    return int(run.stdout.split()[0]) / 1e9


def spectris_seconds(program: Path, snapshot: Path, frames: int) -> float:
    """The same for spectris. A run of one frame gives the time of starting."""

    def whole_run(length: int) -> float:
        command = [str(program), str(snapshot), "--headless", "--draw-every-frame", "-e", f"wait {length}"]
        _, status, usage = os.wait4(os.posix_spawn(program, command, os.environ), 0)
        if status != 0:
            raise SystemExit(f"{program} failed")
        return usage.ru_utime + usage.ru_stime

    return whole_run(frames + 1) - whole_run(1)


def compare(title: str, program: Path, snapshot: Path, frames: int, rounds: int) -> float:
    """Prints a row of the table, and returns its median ratio."""
    pairs = [(fuse_seconds(snapshot, frames), spectris_seconds(program, snapshot, frames)) for _ in range(rounds)]
    ratios = sorted(fuse / ours for fuse, ours in pairs)
    fuse, ours = (1e6 * statistics.median(times) / frames for times in zip(*pairs, strict=True))
    ratio = statistics.median(ratios)
    print(f"{title:32} {fuse:6.1f} {ours:8.1f} {ratio:6.2f}  ({ratios[0]:.2f} to {ratios[-1]:.2f})", flush=True)
    return ratio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path, nargs="?", help="a folder of snapshots and tapes")
    parser.add_argument("--labelled", action="store_true", help="the games that controls.py has taken into play")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--frames", type=int, default=1500, help="frames in each run (default: %(default)s)")
    parser.add_argument("--pictures", type=Path, help="a folder for a picture of the start of each workload")
    parser.add_argument("--program", type=Path, default=SPECTRIS)
    arguments = parser.parse_args()
    program = arguments.program.resolve()
    ratios: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(ROOT / "roms", folder, dirs_exist_ok=True)
        stopwatch = ["--edition=2024", "--crate-type=cdylib", "-O", str(ROOT / "benches/fuse/stopwatch.rs")]
        subprocess.run(["rustc", *stopwatch], cwd=folder, check=True)
        print(f"{'Microseconds a frame':32} {'Fuse':>6} spectris  ratio")
        if arguments.labelled:
            chosen_workloads = workloads.labelled_games()
        else:
            chosen_workloads = workloads.games(arguments.games, folder) if arguments.games else workloads.own(folder)
        for workload in chosen_workloads:
            snapshot = folder / "start.szx"
            workload.save(program, snapshot, (arguments.pictures or folder) / f"{workload.title}.png")
            ratios[workload.title] = compare(workload.title, program, snapshot, arguments.frames, arguments.rounds)
    if not ratios:
        raise SystemExit("There are no snapshots or tapes to run")
    groups = {"all": "", "at the menu": ", menu", "in play": ", in play"}
    for group, ending in groups.items():
        if chosen := {title: ratio for title, ratio in ratios.items() if title.endswith(ending)}:
            worst = min(chosen, key=chosen.__getitem__)
            print(f"{group}: median {statistics.median(chosen.values()):.2f}, worst {chosen[worst]:.2f} ({worst})")


if __name__ == "__main__":
    main()
