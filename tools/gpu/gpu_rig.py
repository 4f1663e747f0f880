"""What the steps of gpu-check share: running commands within the call's time, and the program's files."""

import argparse
import contextlib
import hashlib
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
MODULE = "libgectrain-cuda.so"
WORD_LISTS = ("wordnet/index.*", "wordnet/*.exc", "wordnet/cntlist.rev", "dict/*-english-large")
SECONDS_TO_SAVE = 25  # for a checkpoint, after SIGTERM


class Failed(Exception):
    pass


class Skipped(Exception):
    pass


class OutOfTime(Exception):
    pass


@dataclass
class Finding:
    summary: str
    status: str = "passed"
    figures: dict[str, Any] = field(default_factory=dict)


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Failed(complaint)


def cuda_tool(name: str) -> str:
    path = shutil.which(name) or shutil.which(name, path="/usr/local/cuda/bin")
    if not path:
        raise Skipped(f"{name} is not installed")
    return path


def pack(program: Path, lengths: Path | None, archive: Path) -> None:
    """The host supplies the C and C++ runtimes, which must be at least as new, and NVIDIA's libraries."""
    found = subprocess.check_output(["pkg-config", "--variable=libdir", "openblas"], text=True)
    blas = Path(found.strip()) / "libopenblas.so.0"  # opened at run time, so ldd misses it
    listing = subprocess.check_output(["ldd", program, blas], text=True)
    libraries = {blas.name: blas} | {n: Path(path) for n, path in re.findall(r"(\S+) => (/\S+)", listing)}
    with tarfile.open(archive, "w:gz", dereference=True, compresslevel=6) as tar:
        tar.add(program, "gectrain")
        tar.add(program.with_name(MODULE), MODULE)
        if lengths:
            tar.add(lengths, "lengths.tsv")
        words = Path(os.environ.get("GECTRAIN_WORD_LISTS") or "/usr/share")
        for pattern in WORD_LISTS:
            for path in words.glob(pattern):
                tar.add(path, Path("words", path.relative_to(words)))
        for name, path in libraries.items():
            if not re.match(r"lib(c|m|mvec|dl|rt|pthread|resolv|gcc_s|stdc\+\+)\.so", name):
                tar.add(path, f"lib/{name}")


class Rig:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.deadline = time.monotonic() + 60 * args.minutes
        is_packed = args.program.name.endswith(".tar.gz")
        files = [args.program] if is_packed else [args.program, args.program.with_name(MODULE)]
        digest = hashlib.sha256(repr((args.device, args.set)).encode())
        for file in files:
            digest.update(file.read_bytes())
        # Another build has another folder, so that nothing passes on an earlier one's results.
        self.work: Path = args.work / digest.hexdigest()[:12]
        self.work.mkdir(parents=True, exist_ok=True)
        self.lengths: Path | None = args.lengths
        self.program = self.find_program(is_packed)
        self.step_deadline = self.deadline
        self.peers_note = ""  # what the step's peer gave, in case ours then fails
        args.out.mkdir(parents=True, exist_ok=True)

    def find_program(self, is_packed: bool) -> list[object]:
        """With its environment. A host may have cuBLASLt only among PyTorch's packages."""
        folder = self.work / "program"
        if is_packed and not folder.exists():
            draft = tempfile.mkdtemp(dir=self.work)
            subprocess.run(["tar", "-xzf", self.args.program, "-C", draft], check=True)
            os.rename(draft, folder)
        if (folder / "lengths.tsv").exists():
            self.lengths = self.lengths or folder / "lengths.tsv"
        in_wheels = [
            file.parent for entry in sys.path for file in Path(entry).glob("nvidia/*/lib/libcublasLt.so*")
        ]
        places = [folder / "lib" if is_packed else None, os.environ.get("LD_LIBRARY_PATH"), *in_wheels]
        search = f"LD_LIBRARY_PATH={os.pathsep.join(str(place) for place in places if place)}"
        if is_packed:
            return ["env", search, f"GECTRAIN_WORD_LISTS={folder / 'words'}", folder / "gectrain"]
        return ["env", search, self.args.program]

    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def allow(self, seconds: float) -> None:
        """Starts a step."""
        self.step_deadline = min(self.deadline, time.monotonic() + seconds)
        self.peers_note = ""

    def with_peers(self, summary: str) -> str:
        return summary + self.peers_note

    def run(self, *command: object, kill_when: Callable[[], bool] | None = None) -> tuple[int, str, str]:
        """Gives the status, stdout and stderr, and adds them to the log."""
        words, is_late = [str(word) for word in command], False
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            child = subprocess.Popen(
                words, stdin=subprocess.DEVNULL, stdout=out, stderr=err, cwd=ROOT, start_new_session=True
            )
            try:
                while child.poll() is None and not (kill_when and kill_when()):
                    if is_late := time.monotonic() > self.step_deadline:
                        break
                    time.sleep(0.005)
                if is_late:
                    child.terminate()
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        child.wait(SECONDS_TO_SAVE)
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(child.pid, signal.SIGKILL)
                child.wait()
            out.seek(0), err.seek(0)
            printed, said = (stream.read().decode(errors="replace") for stream in (out, err))
        with (self.args.out / "log.txt").open("a") as log:
            log.write(f"$ {shlex.join(words)}\n{printed}{said}[status {child.returncode}]\n\n")
        if is_late:
            raise OutOfTime
        return child.returncode, printed, said

    def output(self, *command: object) -> str:
        status, printed, said = self.run(*command)
        require(status == 0, f"status {status}: {last_line(said or printed)}")
        return printed

    def gectrain(self, *arguments: object) -> str:
        return self.output(*self.program, *arguments)


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


def read_json(path: Path) -> Any:
    return json.loads(path.read_text())
