#!/usr/bin/env python3
"""Times five-minute tapes, headless and in a window, a 90-minute WAV, and a 40 KB listing.

Needs a release build, and what window.py needs. Each load is checked by the bytes that it leaves.
"""

import os
import random
import statistics
import struct
import subprocess
import tempfile
import time
import wave
from contextlib import ExitStack
from functools import reduce
from pathlib import Path

from window import SPECTRIS, pipe, running, start_servers
from workloads import large_listing

ROOT: Path = Path(__file__).resolve().parent.parent
ROM: bytes = (ROOT / "roms/48.rom").read_bytes()
FIVE_MINUTES: int = 300 * 3_500_000
DATA: bytes = random.Random(1982).randbytes(24_000)
DATA_START: int = 40_960
ROUNDS: int = 5


def block(flag: int, data: bytes) -> bytes:
    return bytes([flag]) + data + bytes([reduce(int.__xor__, data, flag)])


def standard(flag: int, data: bytes) -> bytes:
    return struct.pack("<BHH", 0x10, 1000, len(data) + 2) + block(flag, data)


def saved(kind: int, parameter: int, data: bytes) -> bytes:
    header = struct.pack("<B10sHHH", kind, b"benchmark ", len(data), parameter, len(data))
    return standard(0, header) + standard(255, data)


def loader_in_ram(delay: int, threshold: int, wait: bytes) -> bytes:
    """The ROM's LD-BYTES at 0x9556, with other timings, and `wait` for the `LD A,0x7F` in its edge loop."""
    code = bytearray(ROM[0x556:0x605])
    for at in range(len(code) - 2):
        if code[at] in (0xCD, 0xD2) and code[at + 1] in (0xCA, 0xE3, 0xE7) and code[at + 2] == 0x05:
            code[at + 2] = 0x95
    code[0x5E8 - 0x556], code[0x5CF - 0x556] = delay, threshold
    code[0x5EF - 0x556 : 0x5F1 - 0x556] = wait
    return bytes(code)


def tape(zero: int, loader: bytes | None) -> bytes:
    """Loads DATA over and over for five minutes, with pulses of `zero` and twice that."""
    each = 3223 * 2168 + 3_500_000 + len(DATA) * 24 * zero
    count = round(FIVE_MINUTES / each)
    # LD B,count; again: PUSH BC; LD IX,start; LD DE,length; LD A,255; SCF; CALL; POP BC; RET NC; DJNZ again
    routine = struct.pack("<BBBHHBH", 6, count, 0xC5, 0x21DD, DATA_START, 0x11, len(DATA))
    routine += struct.pack("<BBBBH", 0x3E, 255, 0x37, 0xCD, 0x9556 if loader else 0x556)
    routine += bytes([0xC1, 0xD0, 0x10, 0xEE, 0x01, 0x39, 0x30, 0xC9])
    line = b'\xEF""\xAF:\xF5\xC0\xB0"38144"\r'
    start = saved(0, 10, struct.pack("<BBH", 0, 10, len(line)) + line)
    start += saved(3, 0x9500, routine.ljust(0x56, b"\0") + (loader or b""))
    data = struct.pack("<B6HBHHB", 0x11, 2168, 667, 735, zero, 2 * zero, 3223, 8, 1000, len(DATA) + 2, 0)
    data += block(255, DATA)
    return b"ZXTape!\x1A\x01\x14" + start + data * count


def load_time(file: Path, options: list[str]) -> float:
    start = time.monotonic()
    steps = ["-e", "wait-for 12345", "-e", f"peek {DATA_START} {len(DATA)}"]
    with running(SPECTRIS, file, "--timeout", "400", *options, *steps) as spectris:
        loaded = os.fdopen(os.dup(pipe(spectris.stdout).fileno())).readline()
        assert bytes(map(int, loaded.split())) == DATA, f"{file.name} did not load"
        return time.monotonic() - start


def long_cassette(folder: Path) -> None:
    with wave.open(str(folder / "rom.wav")) as source, wave.open(str(folder / "long.wav"), "wb") as target:
        target.setparams(source.getparams())
        frames = source.readframes(source.getnframes())
        for _ in range(round(90 * 60 * source.getframerate() / len(frames))):
            target.writeframes(frames)
    start = time.monotonic()
    with running(SPECTRIS, folder / "long.wav", "--headless", "-e", "peek 0", "--script", "-") as spectris:
        pipe(spectris.stdout).readline()
        peak = Path(f"/proc/{spectris.pid}/status").read_text().split("VmHWM:")[1].split()[0]
        print(f"A 90-minute WAV opens in {time.monotonic() - start:.1f} s and {int(peak) / 1024:.0f} MiB")


def time_listing(folder: Path) -> None:
    listing = folder / "large.bas"
    listing.write_text(large_listing())
    converted = folder / "large.tap"
    for command in (["convert", str(listing), str(converted)], ["check", str(listing)]):
        times: list[float] = []
        for _ in range(ROUNDS):
            start = time.monotonic()
            subprocess.run([SPECTRIS, *command], check=True)
            times.append(time.monotonic() - start)
        print(f"{command[0]} of {converted.stat().st_size} bytes: {1000 * statistics.median(times):.0f} ms")


def main() -> None:
    with ExitStack() as stack:
        start_servers(stack)
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for name, zero, loader in [
            ("rom", 855, None),
            ("turbo", 430, loader_in_ram(0x05, 0xBF, b"\x3E\x7F")),
            ("fastest", 280, loader_in_ram(0x01, 0xB8, b"\x3E\x7F")),
            # LD A,R is not among the instructions of a loop that is skipped.
            ("unknown", 855, loader_in_ram(0x16, 0xCA, b"\xED\x5F")),
        ]:
            (folder / f"{name}.tzx").write_bytes(tape(zero, loader))
        subprocess.run([SPECTRIS, "convert", folder / "rom.tzx", folder / "rom.wav"], check=True)
        for load in ["rom.tzx", "rom.tzx --no-traps", "rom.wav", "turbo.tzx", "fastest.tzx", "unknown.tzx"]:
            name, *options = load.split()
            length = subprocess.check_output([SPECTRIS, "info", folder / name], text=True).splitlines()[0].split()[-1]
            headless, windowed = (
                statistics.median(load_time(folder / name, options + way) for _ in range(ROUNDS))
                for way in (["--headless"], [])
            )
            print(f"{load:20} {length}  {headless:.2f} s headless  {windowed:.2f} s in a window", flush=True)
        long_cassette(folder)
        time_listing(folder)


if __name__ == "__main__":
    main()
