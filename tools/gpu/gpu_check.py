"""Checks and times the CUDA back end on a GPU, most valuable step first.

It stops when its minutes are up, and the same command goes on from there. It writes report.md,
results.json and log.txt. Exit status: 3 while steps are left; then 1 if any failed or missed its target,
else 0."""

import argparse
import dataclasses
import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gpu_results as results
import gpu_speed as speed
from gpu_rig import ROOT, Failed, Finding, OutOfTime, Rig, Skipped, pack, read_json

# With each, a guess at its seconds: it waits for the next call unless that many are left.
STEPS: dict[str, tuple[int, Callable[[Rig], Finding]]] = {
    "doctor": (30, results.doctor),
    "memcheck": (120, lambda rig: results.sanitize(rig, "memcheck")),
    "curve": (60, lambda rig: results.curve(rig, results.WIDE_HEADS)),
    "models": (20, results.models),
    "resume": (30, results.resume),
    "graphs": (10, results.graphs),
    "train": (90, lambda rig: speed.training(rig, speed.FUSED, "eager", 2.5)),
    "ged": (60, lambda rig: speed.training(rig, ("ged",), "eager", 3)),
    "decode-64": (60, lambda rig: speed.decoding(rig, 64, 1000)),
    "decode-1": (60, lambda rig: speed.decoding(rig, 1, 100)),
    "profile": (90, speed.profile),
    "train-compiled": (300, lambda rig: speed.training(rig, speed.FUSED, "graph", 1.25)),
    "quickstart": (60, lambda rig: results.curve(rig, ())),
    "synccheck": (60, lambda rig: results.sanitize(rig, "synccheck")),
    "racecheck": (180, lambda rig: results.sanitize(rig, "racecheck")),
    "main-job": (60, results.main_job),
}


def parse() -> argparse.Namespace:
    def path(text: str) -> Path:
        return Path(text).absolute()

    work = ROOT / "build/gpu-check"
    parser = argparse.ArgumentParser(prog="gpu-check", description=__doc__)
    add = parser.add_argument
    add("steps", nargs="*", metavar="STEP", help=f"run only these, even if done before: {', '.join(STEPS)}")
    add("--lengths", type=path, help="from tools/compare/lengths.py, to time at; $PYTHON must have PyTorch")
    add("--data", type=path, help="the corpora, for main-job")
    add("--minutes", type=float, default=9, help="of this call (default: 9)")
    add("--out", type=path, default=os.environ.get("OUT") or work, help="default: $OUT, or build/gpu-check")
    add("--work", type=path, default=work, help="keeps what the next call needs (default: build/gpu-check)")
    add("--program", type=path, default=ROOT / "build/gectrain", help="gectrain, or what --pack made")
    add("--pack", type=path, metavar="FILE.tar.gz", help="only pack the program and its libraries")
    add("--device", default="cuda", help="cuda or cuda:N, for gectrain; PyTorch takes the first visible")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="for the quickstart's runs")
    add("--sentences", type=int, default=100, help="that the step models corrects (default: all 100)")
    args = parser.parse_intermixed_args()
    for name in set(args.steps) - set(STEPS):
        parser.error(f"there is no step {name}")
    for file in (args.program, args.lengths, args.data):
        if file and not file.exists():
            parser.error(f"{file} does not exist")
    if not args.device.startswith("cuda") or args.sentences < 1:
        parser.error("--device must be cuda or cuda:N, and --sentences at least 1")
    return args


def attempt(rig: Rig, name: str) -> Finding:
    try:
        return STEPS[name][1](rig)
    except Skipped as reason:
        return Finding(str(reason), "skipped")
    except OutOfTime:
        return Finding("it ran out of time", "unfinished")
    except Failed as reason:
        return Finding(str(reason), "failed")
    except (OSError, LookupError, ValueError, ZeroDivisionError) as surprise:  # the other steps still count
        return Finding(repr(surprise), "failed")


def save(rig: Rig, done: dict[str, Any]) -> str:
    rows = ["| step | status | seconds | finding |", "|---|---|---|---|"]
    for name in STEPS:
        step = done.get(name, {"status": "waiting", "seconds": "", "summary": ""})
        rows.append(
            f"| {name} | {step['status']} | {step['seconds']} | {step['summary'].replace('|', '/')} |"
        )
    report, figures = "\n".join(rows) + "\n", json.dumps(done, indent=1)
    out = rig.args.out
    for path, text in {
        rig.work / "done.json": figures,
        out / "results.json": figures,
        out / "report.md": report,
    }.items():
        path.with_suffix(".part").write_text(text)
        path.with_suffix(".part").replace(path)
    return report


def run_steps(rig: Rig) -> int:
    done = read_json(rig.work / "done.json") if (rig.work / "done.json").exists() else {}

    def status(name: str) -> str:
        return done.get(name, {}).get("status", "waiting")

    def n_cuts(name: str) -> int:
        return done.get(name, {}).get("cuts", 0)

    wanted = rig.args.steps or [
        name for name in STEPS if status(name) in ("waiting", "skipped", "unfinished")
    ]
    if not rig.args.steps:  # one that keeps running out of time must not use up every call
        wanted.sort(key=lambda name: max(n_cuts(name), 1))
    is_first, n_left = True, 0
    for name in wanted:
        if not is_first and rig.seconds_left() < STEPS[name][0]:
            n_left += status(name) != "skipped"
            continue
        start = time.monotonic()
        finding = attempt(rig, name)
        seconds, cuts = round(time.monotonic() - start), n_cuts(name) + (finding.status == "unfinished")
        done[name] = dataclasses.asdict(finding) | {"seconds": seconds, "cuts": cuts}
        is_first &= finding.status == "skipped"
        n_left += finding.status == "unfinished"
        print(f"{name}: {finding.status}: {finding.summary}", file=sys.stderr, flush=True)
        save(rig, done)
    print(save(rig, done), end="")
    if n_left:
        print(f"Steps left: {n_left}. Run it again.", file=sys.stderr)
        return 3
    return any(status(name) in ("failed", "missed") for name in rig.args.steps or STEPS)


def main() -> int:
    args = parse()
    try:
        if args.pack:
            pack(args.program, args.pack)
            return 0
        return int(run_steps(Rig(args)))
    except OSError as problem:
        print(f"gpu-check: {problem}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
