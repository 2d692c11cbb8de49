#!/usr/bin/env python3
"""Measures the real window: start-up, frame rate, CPU, memory, and the pitch and delay of sound.

Needs a release build, Xvfb, xwd, xdotool, PulseAudio and ALSA's plugin for it. Takes about four minutes.
"""

import os
import statistics
import subprocess
import tempfile
import time
from array import array
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import IO

SPECTRIS: Path = Path(__file__).resolve().parent.parent / "target/release/spectris"
RATE: int = 48_000
FRAMES: int = 23672
# As xwd writes it: the colour of the hint's keys.
HINT_PIXEL: bytes = bytes([0x4D, 0xE1, 0xFF])
TETRIS: list[str] = ["type RUN 30", "wait-for Score"]
# Fills the paper from the ROM, and steps the border's colour: LDIR; then HALT; INC A; OUT (254),A; JR.
FLICKER: list[str] = ["poke 40000 33 0 0 17 0 64 1 0 27 237 176 118 60 211 254 24 250", "type RANDOMIZE USR 40000"]
# Copies address 40000 to the speaker for ever: LD A,(40000); OUT (254),A; JR.
FOLLOWER: str = "58 64 156 211 254 24 249"


@contextmanager
def running(*command: str | Path) -> Iterator[Popen[bytes]]:
    process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, bufsize=0)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(timeout=2)
        except subprocess.TimeoutExpired:
            # Fuse asks whether to quit.
            process.kill()


def pipe(stream: IO[bytes] | None) -> IO[bytes]:
    """The input or output of a process from `running`, which always has both."""
    assert stream is not None
    return stream


def start_servers(stack: ExitStack, screen: str = "1024x768") -> Path:
    """Starts X and PulseAudio. Returns the file in which X keeps its pixels, as xwd would write them."""
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    socket, alsa = folder / "pulse.socket", folder / "alsa.conf"
    alsa.write_text("pcm.!default { type pulse }")
    xvfb = stack.enter_context(
        running("Xvfb", "-displayfd", "1", "-screen", "0", f"{screen}x24", "-noreset", "-fbdir", folder)
    )
    os.environ.update(
        DISPLAY=f":{int(pipe(xvfb.stdout).readline())}",
        HOME=str(folder),
        XDG_CONFIG_HOME=str(folder / ".config"),
        XDG_DATA_HOME=str(folder / ".data"),
        XDG_CACHE_HOME=str(folder / ".cache"),
        XDG_RUNTIME_DIR=str(folder),
        PULSE_SERVER=f"unix:{socket}",
        ALSA_CONFIG_PATH=str(alsa),
    )
    stack.enter_context(running(
        "pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no",
        "-L", f"module-null-sink sink_name=speaker rate={RATE} norewinds=1",
        "-L", f"module-native-protocol-unix socket={socket} auth-anonymous=1",
    ))
    while not socket.exists():
        time.sleep(0.05)
    return folder / "Xvfb_screen0"


def ask(spectris: Popen[bytes], *steps: str) -> int:
    """Runs steps, and returns the ROM's frame counter once they are done."""
    pipe(spectris.stdin).write("\n".join([*steps, f"peek {FRAMES} 3\n"]).encode())
    return int.from_bytes(bytes(map(int, pipe(spectris.stdout).readline().split())), "little")


def start_up() -> float:
    start = time.monotonic()
    with running(SPECTRIS, "tetris.tap", "--script", "-") as spectris:
        ask(spectris, "wait-for 0 OK, 0:1", "wait 2")
        while HINT_PIXEL not in subprocess.check_output(["xwd", "-root", "-silent"]):
            pass
        return time.monotonic() - start


def cpu_seconds(process: Popen[bytes]) -> float:
    fields = Path(f"/proc/{process.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def measure_load(name: str, steps: list[str], *options: str, key: str | None = None) -> None:
    """Runs the steps and presses the key, and then measures half a minute."""
    with running(SPECTRIS, "tetris.tap", "--script", "-", *options) as spectris:
        ask(spectris, *steps, "wait 3s")
        if key:
            subprocess.run(["xdotool", "mousemove", "300", "300", "key", key], check=True)
        first = ask(spectris)
        start, cpu = time.monotonic(), cpu_seconds(spectris)
        time.sleep(30)
        frames = ask(spectris) - first
        elapsed = time.monotonic() - start
        status = Path(f"/proc/{spectris.pid}/status").read_text()
        print(
            f"{name:20} {frames / elapsed:.2f} interrupts a second,",
            f"{100 * (cpu_seconds(spectris) - cpu) / elapsed:.1f}% of a core,",
            f"{int(status.split('VmHWM:')[1].split()[0]) / 1024:.1f} MiB",
            flush=True,
        )


@contextmanager
def listening() -> Iterator[Iterator["array[int]"]]:
    """Gives the speaker's samples, two milliseconds at a time, as they are played."""
    options = ["--format=s16le", f"--rate={RATE}", "--channels=1", "--latency-msec=2"]
    with running("parec", "-d", "speaker.monitor", *options) as parec:
        yield (array("h", chunk) for chunk in iter(lambda: pipe(parec.stdout).read(4096), b""))


def measure_sound() -> None:
    with running(SPECTRIS, "--script", "-") as spectris, listening() as chunks:
        pipe(spectris.stdin).write(b"wait 2s\ntype PAUSE 25: BEEP 8,9\n")
        samples = array("h")
        while len(samples) < 10 * RATE:
            samples.extend(next(chunks))
        tone = samples[4 * RATE:]
        edges = [at for at in range(1, len(tone)) if tone[at - 1] < 0 <= tone[at]]
        gaps = sum(abs(later - earlier - RATE / 440) > 2 for earlier, later in pairwise(edges))
        print(f"BEEP 8,9    {(len(edges) - 1) * RATE / (edges[-1] - edges[0]):.2f} Hz, {gaps} broken cycles")

    delays: list[float] = []
    with running(SPECTRIS, "--script", "-") as spectris:
        ask(spectris, f"poke 32768 {FOLLOWER}", "type RANDOMIZE USR 32768", "wait 1s")
        for click in range(1, 21):
            ask(spectris, "wait 10")  # until the last click has died away
            with listening() as chunks:
                next(chunks)
                # The answer comes just before the frame that makes the click.
                ask(spectris, "wait 15", f"poke 40000 {click % 2 * 16}")
                start = time.monotonic()
                next(chunk for chunk in chunks if max(map(abs, chunk)) > 5000)
                delays.append(1000 * (time.monotonic() - start))
    print(f"sound delay {statistics.median(delays):.0f} ms, at most {max(delays):.0f}")


def main() -> None:
    with ExitStack() as stack:
        start_servers(stack)
        times = [start_up() for _ in range(10)]
        print(f"start-up    {statistics.median(times):.2f} s, at most {max(times):.2f}")
        measure_load("Tetris", TETRIS)
        measure_load("Tetris, --no-sound", TETRIS, "--no-sound")
        measure_load("An endless BEEP", ["type FOR n=0 TO 999: BEEP .2,0: PAUSE 1: NEXT n"])
        measure_load("The prompt", [])
        measure_load("Paused", TETRIS, key="Pause")
        measure_sound()


if __name__ == "__main__":
    main()
