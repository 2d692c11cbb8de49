#!/usr/bin/env python3
"""Times the answers of the debug adapter and the language server, as an editor would see them.

Needs a release build, pasmo, and what window.py needs.
"""

import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from window import start_servers
from workloads import ROOT, SPECTRIS, large_listing

Message = dict[str, Any]
ROUNDS: int = 100
THREAD: Message = {"threadId": 1}


class Server:
    def __init__(self, name: str, stack: ExitStack) -> None:
        process = subprocess.Popen([SPECTRIS, name], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        stack.enter_context(process)
        assert process.stdin and process.stdout
        stack.callback(process.wait)
        stack.callback(process.stdin.close)
        self.input, self.output = process.stdin, process.stdout

    def send(self, message: Message) -> None:
        body = json.dumps(message).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def until(self, key: str, value: object) -> Message:
        while True:
            length = int(self.output.readline().split()[1])
            message: Message = json.loads(self.output.read(length + len("\r\n")))
            if message.get(key) == value:
                return message

    def ask(self, command: str, arguments: Message) -> Message:
        self.send({"seq": 1, "type": "request", "command": command, "arguments": arguments})
        response = self.until("command", command)
        assert response["success"], response
        return dict(response.get("body", {}))


def report(title: str, work: Callable[[], object]) -> None:
    times: list[float] = []
    for _ in range(ROUNDS):
        # A person does not keep time with the frames.
        time.sleep(0.007)
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    print(f"{title:48} median {statistics.median(times):5.1f} ms, longest {max(times):5.1f}", flush=True)


def step(adapter: Server, command: str) -> None:
    """Takes a step, and asks for all that an editor then shows."""
    adapter.ask(command, THREAD)
    adapter.until("event", "stopped")
    adapter.ask("stackTrace", THREAD)
    scope = adapter.ask("scopes", {"frameId": 1})["scopes"][0]
    adapter.ask("variables", {"variablesReference": scope["variablesReference"]})


def time_steps(title: str, launch: Message, start: list[str], function: str) -> None:
    with ExitStack() as stack:
        adapter = Server("dap", stack)
        adapter.ask("initialize", {})
        adapter.ask("launch", launch)
        adapter.ask("configurationDone", {})
        for line in start:
            adapter.ask("evaluate", {"expression": line, "context": "repl"})
        adapter.ask("setFunctionBreakpoints", {"breakpoints": [{"name": function}]})
        adapter.until("event", "stopped")
        adapter.ask("setFunctionBreakpoints", {"breakpoints": []})
        host = "headless" if launch["headless"] else "in a window"
        for command in ["stepIn", "stepBack"]:
            report(f"{title}, {host}: {command}", partial(step, adapter, command))


def time_typing() -> None:
    with ExitStack() as stack:
        server, text = Server("lsp", stack), large_listing()
        document = {"uri": "file:///large.bas", "version": 1}

        def change() -> None:
            changed = {"textDocument": document, "contentChanges": [{"text": text}]}
            server.send({"method": "textDocument/didChange", "params": changed})
            server.until("method", "textDocument/publishDiagnostics")

        def colour() -> None:
            server.send({"id": 1, "method": "textDocument/semanticTokens/full", "params": {"textDocument": document}})
            assert server.until("id", 1)["result"]["data"]

        report(f"Mistakes and warnings of {len(text)} characters", change)
        report("Their colours", colour)


def main() -> None:
    time_typing()
    with ExitStack() as stack:
        start_servers(stack)
        source_map = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "modern.sld"
        source_map.write_bytes(subprocess.check_output([ROOT / "tapes/tetris-modern/source-map"]))
        basic = {"program": str(ROOT / "tapes/tetris.bas"), "run": 30}
        labels = [str(source_map), str(ROOT / "tapes/tetris-modern.sym")]
        modern = {"program": str(ROOT / "tapes/tetris-modern.tap"), "labels": labels}
        two_players = ["wait 5s", "press 2", "wait 5s"]
        for headless in [True, False]:
            time_steps("Tetris", basic | {"headless": headless}, ["wait 5s"], "50")
            time_steps("Modern Tetris", modern | {"headless": headless}, two_players, "each_frame")


if __name__ == "__main__":
    main()
