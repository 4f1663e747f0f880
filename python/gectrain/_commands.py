"""What the program does in a process of its own. A keyword is one of its flags, with _ for -."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ._installed import Error, program

Path = str | os.PathLike[str]
Text = Path | Sequence[str]  # a file, or its lines
PREFIX = "gectrain: "


@dataclass(frozen=True)
class Word:
    """`text[start:end]`, and the chance that it is wrong."""

    text: str
    start: int
    end: int
    probability: float
    wrong: bool


def as_flags(options: Mapping[str, object]) -> list[str]:
    flags = []
    for name, values in options.items():
        for value in values if isinstance(values, list | tuple) else [values]:
            if value is not None and value is not False:
                flags += ["--" + name.replace("_", "-"), *([] if value is True else [str(value)])]
    return flags


def failure(messages: str, status: int) -> Error:
    _, found, last = ("\n" + messages).rpartition("\n" + PREFIX)
    return Error(last.split("\nSee gectrain")[0].strip() if found else f"gectrain ended with status {status}")


def output_of(*words: Path, given: str = "") -> str:
    done = subprocess.run(
        [program(), *words], input=given.encode(errors="surrogatepass"), capture_output=True
    )
    messages = done.stderr.decode(errors="replace")
    if done.returncode:
        raise failure(messages, done.returncode)
    for line in messages.splitlines():
        if line.startswith(PREFIX + "warning: "):
            warnings.warn(line.removeprefix(PREFIX + "warning: "), stacklevel=3)
    return done.stdout.decode()


def follow(*words: Path) -> str:
    """Shows the messages as they come, in a notebook too. Ctrl-C lets a run save its checkpoint."""
    last = ""
    with (
        tempfile.TemporaryFile() as out,
        subprocess.Popen(
            [program(), *words],
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=subprocess.PIPE,
            errors="replace",
        ) as process,
    ):
        assert process.stderr
        try:
            for line in process.stderr:
                sys.stderr.write(line)
                last = line if line.startswith(PREFIX) else last + line if last else ""
        except KeyboardInterrupt:
            if not shares_terminal():
                process.send_signal(signal.SIGINT)
            sys.stderr.writelines(process.stderr)
            raise
        if process.wait():
            raise failure(last, process.returncode)
        out.seek(0)
        return os.fsdecode(out.read())


def shares_terminal() -> bool:
    """The program has then had the Ctrl-C too, and a second would end it at once."""
    return os.isatty(0) and os.tcgetpgrp(0) == os.getpgrp()


def as_file(text: Text, folder: str, name: str) -> Path:
    if isinstance(text, str | os.PathLike):
        return os.path.join(".", text) if os.fspath(text).startswith("-") else text
    path = os.path.join(folder, name)
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(line.removesuffix("\n") + "\n" for line in text)
    return path


def score(
    metric: str,
    gold: Path | Sequence[Text],
    hypothesis: Text,
    *,
    source: Text | None = None,
    **options: object,
) -> dict[str, Any]:
    """What `gectrain score --json` prints. With a `source`, `gold` may be a list of references."""
    with tempfile.TemporaryDirectory() as folder:
        golds = [gold] if isinstance(gold, str | os.PathLike) else gold
        files = {
            "gold": [as_file(text, folder, f"gold-{i}.txt") for i, text in enumerate(golds)],
            "source": None if source is None else as_file(source, folder, "source.txt"),
        }
        flags = as_flags({"metric": metric, "json": True, **files, **options})
        result: dict[str, Any] = json.loads(
            output_of("score", *flags, as_file(hypothesis, folder, "hypothesis.txt"))
        )
    return result


def detect(model: Path, text: str, **options: object) -> list[Word]:
    """Each word of the text. The model is loaded for each call, so give it much at a time."""
    words, offset = [], 0
    for line in output_of("detect", "--format", "jsonl", *as_flags(options), model, given=text).split("\n")[
        :-1
    ]:
        record = json.loads(line)
        offset = text.index(record["source"], offset)
        words += [
            Word(**{**w, "start": offset + w["start"], "end": offset + w["end"]}) for w in record["words"]
        ]
        offset = text.find("\n", offset + len(record["source"])) + 1
    return words


def fetch(*names: str, **options: object) -> None:
    """Downloads corpora, or models by their hub names."""
    follow("fetch", *as_flags(options), *names)


def run(config: Path, overrides: Mapping[str, object] | None = None, **options: object) -> dict[str, Any]:
    """Runs or resumes a config, with keys such as {"train.epochs": 2}, and returns its results.json."""
    keys = [
        f"{key}={', '.join(map(str, v)) if isinstance(v, list) else v}"
        for key, v in (overrides or {}).items()
    ]
    printed = follow(config, *keys, *as_flags(options))
    if options.get("dry_run"):
        return {"plan": printed}
    paths = [
        line.removeprefix("results").strip() for line in printed.split("\n") if line.startswith("results ")
    ]
    with open(paths[-1], encoding="utf-8") as file:
        results: dict[str, Any] = json.load(file)
    return results
