"""The program as its clients meet it. Every server here is the test's own, on loopback."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "python"))
os.environ.setdefault("GECTRAIN", str(ROOT / "build/gectrain"))
os.environ.setdefault("GECTRAIN_LIBRARY", str(ROOT / "build/libgectrain.so"))
os.environ.update(HF_ENDPOINT="none://hub", no_proxy="*")

PROGRAM = os.environ["GECTRAIN"]
MODEL = str(ROOT / "tests/seq2seq/format-1.h5")
WRONG, RIGHT = "My sister go to the market every day.", "My sister goes to the market every day."


def gectrain(*words, given=None, **more):
    return subprocess.run([PROGRAM, *map(str, words)], input=given, capture_output=True, text=True, **more)


@contextlib.contextmanager
def serving(*flags):
    """Also checks that the server says nothing more, and ends well."""
    command = [PROGRAM, "serve", MODEL, "--port", "0", "--device", "cpu", *map(str, flags)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            process.url = process.stdout.readline().split()[0]
            assert process.url.startswith("http://127.0.0.1:")
            process.port = int(process.url.rsplit(":", 1)[1])
            yield process
        finally:
            process.send_signal(signal.SIGTERM)
        assert process.communicate(timeout=60) == ("", "")
        assert process.returncode == 0


@pytest.fixture(scope="session")
def server():
    with serving() as process:
        yield process
