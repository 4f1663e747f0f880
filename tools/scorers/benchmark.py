#!/usr/bin/env python3
"""Times `gectrain score` and the official scorers, whole process against whole process.

Use a quiet machine. Each official scorer runs once, which takes minutes in all; ours is the median of five.
"""

import argparse
import re
import resource
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from official import add_arguments, ours, output_of


class Job(NamedTuple):
    name: str
    metric: str
    hypothesis: str
    gold: str


class Timing(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    f_score: float


JOBS = [
    Job("M2, CoNLL-2014", "m2", "scores/conll14.t5-11b.txt", "conll14/official-2014.combined.m2"),
    Job("M2, one looping line", "m2", "scores/degenerate.txt", "scores/degenerate.m2"),
    Job("ERRANT, BEA-dev", "errant", "scores/bea-dev.t5-11b.txt", "wi+locness/m2/ABCN.dev.gold.bea19.m2"),
]
N_RUNS = 5


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(score: Callable[[], float]) -> Timing:
    wall, cpu = time.perf_counter(), children_cpu_seconds()
    f_score = score()
    return Timing(time.perf_counter() - wall, children_cpu_seconds() - cpu, f_score)


def last_number(output: str) -> float:
    return float(re.findall(r"\d\.\d+", output)[-1])


def our_score(args: argparse.Namespace, metric: str, hypothesis: Path, gold: Path) -> float:
    return float(ours(args, "--metric", metric, "--gold", gold, hypothesis)["f"])


def official_m2(args: argparse.Namespace, hypothesis: Path, gold: Path) -> Timing:
    return timed(lambda: last_number(output_of(args.python2, args.m2scorer, hypothesis, gold)))


def official_errant(args: argparse.Namespace, hypothesis: Path, gold: Path) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        source, edits = Path(folder, "source.txt"), Path(folder, "edits.m2")
        with gold.open(encoding="utf-8") as lines:
            source.write_text("".join(line[2:] for line in lines if line.startswith("S ")), encoding="utf-8")

        def score() -> float:
            output_of(args.errant / "errant_parallel", "-orig", source, "-cor", hypothesis, "-out", edits)
            return last_number(output_of(args.errant / "errant_compare", "-hyp", edits, "-ref", gold))

        return timed(score)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--data", type=Path, default=Path("data"), help="the corpora's folder")
    parser.add_argument(
        "--job",
        nargs=4,
        action="append",
        metavar=("NAME", "METRIC", "HYP", "GOLD"),
        help="time this in place of the standard three; METRIC is m2 or errant",
    )
    args = parser.parse_args()
    jobs = [Job(*words) for words in args.job] if args.job else JOBS
    jobs = [job for job in jobs if (args.m2scorer if job.metric == "m2" else args.errant)]
    if not jobs:
        parser.error("name at least one official scorer")

    print("| Task | Official | gectrain | Faster, wall | Faster, CPU | Official F0.5 | gectrain F0.5 |")
    print("|---|---|---|---|---|---|---|")
    for job in jobs:
        hypothesis, gold = args.data / job.hypothesis, args.data / job.gold
        runs = [timed(partial(our_score, args, job.metric, hypothesis, gold)) for _ in range(N_RUNS)]
        mine = Timing(*(statistics.median(column) for column in zip(*runs, strict=True)))
        theirs = (official_m2 if job.metric == "m2" else official_errant)(args, hypothesis, gold)
        print(
            f"| {job.name} | {theirs.wall_seconds:.1f} s | {mine.wall_seconds:.3f} s "
            f"| {theirs.wall_seconds / mine.wall_seconds:.0f}× "
            f"| {theirs.cpu_seconds / mine.cpu_seconds:.0f}× "
            f"| {theirs.f_score:.4f} | {mine.f_score:.4f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
