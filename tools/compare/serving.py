#!/usr/bin/env python3
"""Times `gectrain serve` against the command and the library, or loads it to see that it loses nothing.

Each server is started here, on loopback. TEXT has a sentence on each line, and none twice.
"""

import argparse
import contextlib
import http.client
import json
import random
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

import gectrain

N_CLIENTS, N_ROUNDS = 8, 3
PROGRAM = [sys.executable, "-m", "gectrain"]


@contextlib.contextmanager
def serving(model: str, *flags: str) -> Iterator[tuple[int, int]]:
    """Gives its port and process."""
    with subprocess.Popen(
        [*PROGRAM, "serve", model, "--port", "0", *flags], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout
            yield int(server.stdout.readline().split()[0].rsplit(":", 1)[1]), server.pid
        finally:
            server.terminate()


def check(port: int, text: str) -> tuple[int, bytes]:
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("POST", "/v2/check", urlencode({"language": "auto", "text": text}))
        response = connection.getresponse()
        return response.status, response.read()


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def time_command(model: str, texts: list[str]) -> float:
    with tempfile.NamedTemporaryFile("w", suffix=".txt", encoding="utf-8") as file:
        file.write("\n\n".join(texts))
        file.flush()
        return seconds(subprocess.check_output, [*PROGRAM, "correct", model, "--format", "jsonl", file.name])


def time_clients(model: str, texts: list[str]) -> float:
    with serving(model) as (port, _), ThreadPoolExecutor(N_CLIENTS) as pool:
        start = time.perf_counter()
        assert all(status == 200 for status, _ in pool.map(partial(check, port), texts))
        return time.perf_counter() - start


def benchmark(model: str, lines: list[str]) -> None:
    requests = {
        size: ["\n\n".join(lines[i : i + size]) for i in range(0, len(lines), size)] for size in (1, 5)
    }
    ways = [partial(time_command, model, []), partial(time_command, model, lines)]
    ways += [partial(time_clients, model, texts) for texts in requests.values()]
    loading, whole, *served = map(min, zip(*([way() for way in ways] for _ in range(N_ROUNDS)), strict=True))
    on_file = len(lines) / (whole - loading)
    print(f"correct, on a file of {len(lines)} sentences, without loading: {on_file:.1f} a second")
    for size, taken in zip(requests, served, strict=True):
        rate = len(lines) / taken
        print(f"{N_CLIENTS} clients, {size} to a request: {rate:.1f} a second, or {rate / on_file:.0%}")
    corrector = gectrain.Corrector(model)
    with serving(model) as (port, _):
        pairs = [(seconds(corrector.correct, line), seconds(check, port, line)) for line in lines[:60]]
        again = statistics.median(seconds(check, port, line) for line in lines[:60])
    alone, more = statistics.median(a for a, _ in pairs), statistics.median(b - a for a, b in pairs)
    print(f"one sentence: {1e3 * alone:.1f} ms in the library, and {1e3 * more:+.1f} ms by HTTP")
    print(f"one that was seen before: {1e3 * again:.1f} ms by HTTP")


def misbehave(port: int, kind: int) -> socket.socket | None:
    """Returns the socket of a slow client, which stays open."""
    head = b"POST /v2/check HTTP/1.1\r\nContent-Length: %d\r\n\r\n"
    client = socket.create_connection(("127.0.0.1", port))
    sent = [
        head % 99 + b"text=",
        head % 99 + b"cut",
        b"\xff\0 junk\r\n\r\n",
        head % 700_000 + b"a" * 700_000,
        head % 8 + b"text=%zz",
    ]
    with contextlib.suppress(ConnectionError):
        client.sendall(sent[kind])
    if kind == 0:
        return client
    client.close()
    return None


def soak(model: str, lines: list[str], count: int) -> bool:
    """One request in ten misbehaves, and a third of the others have a sentence that is new."""
    corrector, slow = gectrain.Corrector(model), []
    expected = {line: corrector.correct(line).corrected for line in lines}

    def send(port: int, number: int) -> bool:
        chance = random.Random(number)
        line = chance.choice(lines)
        if number % 10 == 0:
            slow.append(misbehave(port, chance.randrange(1, 5) if number % 500 else 0))
            return True
        status, body = check(port, line + (f"\n\nTom has {number} apples." if number % 3 == 0 else ""))
        if status != 200:
            return False
        text = line
        for match in reversed(
            [match for match in json.loads(body)["matches"] if match["offset"] < len(line)]
        ):
            text = (
                text[: match["offset"]]
                + match["replacements"][0]["value"]
                + text[match["offset"] + match["length"] :]
            )
        return text == expected[line]

    n_lost, step = 0, count // 10
    with serving(model, "--timeout", "5") as (port, process), ThreadPoolExecutor(N_CLIENTS) as pool:
        for first in range(0, count, step):
            n_lost += sum(
                not is_right for is_right in pool.map(partial(send, port), range(first, first + step))
            )
            memory = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]
            print(
                f"{first + step} requests: {int(memory) / 1e3:.0f} MB, {n_lost} valid ones lost or wrong",
                flush=True,
            )
        for client in filter(None, slow):
            client.close()
    return n_lost == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("text", type=Path)
    parser.add_argument("--soak", type=int, metavar="N", help="send so many requests, and time nothing")
    arguments = parser.parse_args()
    lines = arguments.text.read_text(encoding="utf-8").splitlines()
    if arguments.soak:
        return not soak(arguments.model, lines, arguments.soak)
    benchmark(arguments.model, lines)
    return 0


if __name__ == "__main__":
    sys.exit(main())
