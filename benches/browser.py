#!/usr/bin/env python3
"""Measures the site in a real browser: start-up, frame rate, top speed, and gaps in the sound.

    benches/browser.py chromium [FLAG...]
    benches/browser.py firefox-esr

Needs src/web/build to have been run, and what window.py needs. Takes about three minutes.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from array import array
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from pathlib import Path
from queue import Queue

from window import FRAMES, RATE, TETRIS, listening, running, start_servers

HERE: Path = Path(__file__).resolve().parent
SITE: Path = HERE.parent / "target/web"
CHROMIUM_FLAGS: list[str] = [
    "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
    "--disable-quic", "--disable-gpu", "--test-type", *(["--no-sandbox"] if os.geteuid() == 0 else []),
]
FIREFOX_SETTINGS: dict[str, bool | str] = {
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.startup.homepage_override.mstone": "ignore",
}


class Tab:
    """A page that has probe.js in it."""

    def __init__(self) -> None:
        self.steps: Queue[list[str] | str] = Queue()
        self.answers: Queue[str] = Queue()

    def answer(self) -> list[float]:
        return [float(word) for word in self.answers.get(timeout=60).split()]

    def ask(self, *steps: str) -> tuple[float, float]:
        """Runs steps. Returns the page's time in seconds, and the ROM's frame counter."""
        self.steps.put([*steps, f"peek {FRAMES} 3"])
        now, low, middle, high = self.answer()
        return now / 1000, low + 256 * middle + 65536 * high

    def change_speed(self, row: str) -> None:
        """Five steps lie between the true speed and the top one."""
        for _ in range(5):
            self.steps.put(row)
            self.answer()

    def frame_rate(self, seconds: float) -> float:
        start, first = self.ask()
        time.sleep(seconds)
        end, last = self.ask()
        return (last - first) / (end - start)


class Handler(SimpleHTTPRequestHandler):
    def __init__(self, tab: Tab, *arguments: object) -> None:
        self.tab = tab
        super().__init__(*arguments, directory=str(SITE))  # type: ignore[arg-type]

    def do_GET(self) -> None:
        if self.path == "/":
            probe = '<script type="module" src="probe.js"></script></head>'
            self.reply((SITE / "index.html").read_text().replace("</head>", probe), "text/html")
        elif self.path == "/probe.js":
            self.reply((HERE / "probe.js").read_text(), "text/javascript")
        elif self.path == "/wait":
            # The browser's own start-up is not ours to measure.
            self.reply('<meta http-equiv="refresh" content="6; url=/">', "text/html")
        else:
            super().do_GET()

    def do_POST(self) -> None:
        self.tab.answers.put(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.reply(json.dumps(self.tab.steps.get()), "application/json")

    def reply(self, text: str, kind: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def browsing(command: list[str]) -> Iterator[Tab]:
    """Opens the site in a browser that has never seen it."""
    tab = Tab()
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, tab))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        settings = (f"user_pref({json.dumps(name)}, {json.dumps(it)});\n" for name, it in FIREFOX_SETTINGS.items())
        Path(profile, "user.js").write_text("".join(settings))
        flags = ["--profile", profile] if "firefox" in command[0] else [f"--user-data-dir={profile}", *CHROMIUM_FLAGS]
        with running(*command, *flags, f"http://localhost:{server.server_port}/wait"):
            yield tab
    server.shutdown()


def xdotool(words: str) -> None:
    subprocess.run(["xdotool", *words.split()], check=True)


def measure_sound(tab: Tab) -> None:
    # A square wave with no pause in it: DI; XOR 16; OUT (254),A; LD B,0; DJNZ; JR. A half takes 3,360 T-states.
    square_wave = "poke 40000 243 238 16 211 254 6 0 16 254 24 246"
    tab.ask("press caps+space", "wait 1s", square_wave, "type RANDOMIZE USR 40000")
    with listening() as chunks:
        samples = array("h")
        while len(samples) < 63 * RATE:
            samples.extend(next(chunks))
    tone = samples[3 * RATE:]
    edges = [at for at in range(1, len(tone)) if tone[at - 1] < 0 <= tone[at]]
    cycles = [later - earlier for earlier, later in pairwise(edges)]
    usual = statistics.median(cycles)
    broken = sum(abs(it - usual) > 2 for it in cycles)
    print(f"a minute's note  {RATE / statistics.mean(cycles):.1f} Hz, {broken} broken cycles")


def main() -> None:
    command = sys.argv[1:] or ["chromium"]
    with ExitStack() as stack:
        start_servers(stack, "1280x800")
        stack.enter_context(running("openbox"))
        times: list[float] = []
        for _ in range(5):
            with browsing(command) as tab:
                times.append(tab.answer()[0] / 1000)
        print(f"the prompt       {statistics.median(times):.2f} s, at most {max(times):.2f}", flush=True)

        tab = stack.enter_context(browsing(command))
        tab.answer()
        xdotool("mousemove 300 400 click 1")
        tab.ask(*TETRIS)
        tab.steps.put([])
        display = tab.answer()[1]
        rate = tab.frame_rate(40)
        print(f"Tetris           {rate:.2f} frames a second, on a display of {display:.0f} Hz", flush=True)

        tab.change_speed("Faster")
        print(f"at top speed     {tab.frame_rate(10) / 50.08:.0f} times real time", flush=True)
        tab.change_speed("Slower")
        measure_sound(tab)


if __name__ == "__main__":
    main()
