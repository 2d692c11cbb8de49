"""Plays the game in SkoolKit's simulator, with no joystick: SNAPSHOT FRAME_DONE LUCK SCREEN KEY...

The game's seed, at the address LUCK, is set to 1982. Each KEY is then down for one of the game's frames; `.` is
none. The screen is then written to SCREEN.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

from skoolkit.cmiosimulator import CMIOSimulator
from skoolkit.simutils import PC, from_snapshot
from skoolkit.snapshot import Snapshot

HALF_ROWS: list[str] = [
    "caps z x c v", "a s d f g", "q w e r t", "1 2 3 4 5",
    "0 9 8 7 6", "p o i u y", "enter l k j h", "space sym m n b",
]


class Keyboard:
    key: str = "."

    def read_port(self, registers: Sequence[int], port: int) -> int:
        for row, names in enumerate(HALF_ROWS):
            if port & (0x100 << row | 1) == 0 and self.key in names.split():
                return 0xFF ^ 1 << names.split().index(self.key)
        return 0xFF


def main(snapshot: str, frame_done: str, luck: str, screen: str, *keys: str) -> None:
    simulator, keyboard = from_snapshot(CMIOSimulator, Snapshot.get(snapshot)), Keyboard()
    simulator.set_tracer(keyboard)
    simulator.run(simulator.registers[PC], int(frame_done), interrupts=True)
    for place, byte in enumerate((1982).to_bytes(2, "little")):
        simulator.memory[int(luck) + place] = byte
    for keyboard.key in keys:
        simulator.run(simulator.registers[PC], int(frame_done), interrupts=True)
    Path(screen).write_bytes(bytes(simulator.memory[address] for address in range(0x4000, 0x5B00)))


if __name__ == "__main__":
    main(*sys.argv[1:])
