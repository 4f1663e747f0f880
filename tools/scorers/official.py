"""Runs `gectrain score` and the official scorers, which the user has installed, and reads their figures."""

import argparse
import json
import re
import subprocess
from pathlib import Path
from typing import Any

Counts = tuple[int, int, int]  # tp, fp, fn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--gectrain", type=Path, default=Path("build/gectrain"))
    parser.add_argument("--python2", default="python2", help="runs M2 and GLEU, which needs NumPy and SciPy")
    parser.add_argument("--m2scorer", type=Path, help="scripts/m2scorer.py of github.com/nusnlp/m2scorer")
    parser.add_argument("--errant", type=Path, help="the folder with errant_parallel and errant_compare")


def output_of(*command: object) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{' '.join(words)} failed:\n{done.stderr}")
    return done.stdout


def ours(args: argparse.Namespace, *words: object) -> Any:
    return json.loads(output_of(args.gectrain.resolve(), "score", "--json", *words))


def counts_of(report: dict[str, int]) -> Counts:
    return report["tp"], report["fp"], report["fn"]


def total_row(output: str) -> Counts:
    """The counts that errant_compare and MultiGED's script print last."""
    tp, fp, fn = re.findall(r"^(\d+)\t(\d+)\t(\d+)\t", output, re.MULTILINE)[-1]
    return int(tp), int(fp), int(fn)
