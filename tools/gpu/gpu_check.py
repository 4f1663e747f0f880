"""Checks and times the CUDA back end on a GPU, most valuable step first.

It stops when its minutes are up, and the same command goes on from there. It writes report.md,
results.json and log.txt. Exit status: 3 while steps are left; then 1 if any failed or missed its target,
else 0."""

import argparse
import dataclasses
import json
import math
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
    "train": (45, lambda rig: speed.training(rig, speed.FUSED, "eager", 2.5)),
    "curve": (45, lambda rig: results.curve(rig, results.WIDE_HEADS)),
    "models": (20, results.models),
    "decode-64": (30, lambda rig: speed.decoding(rig, 64, 1000)),
    "decode-1": (40, lambda rig: speed.decoding(rig, 1, 100)),
    "ged": (30, lambda rig: speed.training(rig, ("ged",), "eager", 3)),
    "resume": (30, results.resume),
    "memcheck": (60, lambda rig: results.sanitize(rig, "memcheck")),
    "profile": (45, speed.profile),
    "quickstart": (45, lambda rig: results.curve(rig, ())),
    "synccheck": (45, lambda rig: results.sanitize(rig, "synccheck")),
    "racecheck": (90, lambda rig: results.sanitize(rig, "racecheck")),
    "train-compiled": (150, lambda rig: speed.training(rig, speed.FUSED, "graph", 1.25)),
    "main-job": (60, lambda rig: results.main_job(rig, "main-job")),
    "no-drop-net": (60, lambda rig: results.main_job(rig, "no-drop-net", "model.drop_net=0")),
}
RESUMABLE = ("main-job", "no-drop-net")  # so they may take the rest of every call
MAX_CUTS = 2


def parse() -> argparse.Namespace:
    def path(text: str) -> Path:
        return Path(text).absolute()

    work = ROOT / "build/gpu-check"
    parser = argparse.ArgumentParser(prog="gpu-check", description=__doc__)
    add = parser.add_argument
    add("steps", nargs="*", metavar="STEP", help=f"run only these, even if done before: {', '.join(STEPS)}")
    add("--lengths", type=path, help="from tools/compare/lengths.py, to time at; --pack takes it along")
    add("--data", type=path, help="the corpora, for main-job")
    add("--bert", type=path, help="the folder of main-job's BERT, on a host without the hub")
    add(
        "--resume", type=path, metavar="RESULTS.json", help="of an earlier call on another host, if it exists"
    )
    add(
        "--patience", type=float, default=3, help="a step is cut at this times its usual seconds (default: 3)"
    )
    add("--minutes", type=float, default=9, help="of this call (default: 9)")
    add("--out", type=path, default=os.environ.get("OUT") or work, help="default: $OUT, or build/gpu-check")
    add("--work", type=path, default=work, help="keeps what the next call needs (default: build/gpu-check)")
    add("--program", type=path, default=ROOT / "build/gectrain", help="gectrain, or what --pack made")
    add("--pack", type=path, metavar="FILE.tar.gz", help="only pack the program and its libraries")
    add("--device", default="cuda", help="cuda or cuda:N, for gectrain; PyTorch takes the first visible")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="for the quickstart's runs")
    add("--width", default="1024", help="for doctor (default: 1024)")
    add(
        "--peer",
        type=path,
        default=ROOT / "tools/compare/torch_peer.py",
        help="$PYTHON runs it, with PyTorch",
    )
    add("--sentences", type=int, default=100, help="that the step models corrects (default: all 100)")
    args = parser.parse_intermixed_args()
    for name in set(args.steps) - set(STEPS):
        parser.error(f"there is no step {name}")
    for file in (args.program, args.lengths, args.data, args.bert):
        if file and not file.exists():
            parser.error(f"{file} does not exist")
    if not args.device.startswith("cuda") or args.sentences < 1:
        parser.error("--device must be cuda or cuda:N, and --sentences at least 1")
    return args


def attempt(rig: Rig, name: str) -> Finding:
    rig.allow(math.inf if name in RESUMABLE else rig.args.patience * STEPS[name][0])
    try:
        return STEPS[name][1](rig)
    except Skipped as reason:
        return Finding(str(reason), "skipped")
    except OutOfTime:
        return Finding(rig.with_peers("it ran out of time"), "unfinished")
    except Failed as reason:
        return Finding(rig.with_peers(str(reason)), "failed")
    except (OSError, LookupError, ValueError, ZeroDivisionError) as surprise:  # the other steps still count
        return Finding(repr(surprise), "failed")


def save(rig: Rig, done: dict[str, Any]) -> str:
    rows = ["| step | status | seconds | finding |", "|---|---|---|---|"]
    for name in STEPS:
        step = done.get(name, {"status": "waiting", "seconds": "", "summary": ""})
        rows.append(
            f"| {name} | {step['status']} | {step['seconds']} | {step['summary'].replace('|', '/')} |"
        )
    report, figures = "\n".join(rows) + "\n", json.dumps(done | {"build": rig.work.name}, indent=1)
    out = rig.args.out
    for path, text in {
        rig.work / "done.json": figures,
        out / "results.json": figures,
        out / "report.md": report,
    }.items():
        path.with_suffix(".part").write_text(text)
        path.with_suffix(".part").replace(path)
    return report


def read_done(rig: Rig) -> dict[str, Any]:
    """Nothing passes on the results of another build."""
    records = [
        read_json(file) for file in (rig.args.resume, rig.work / "done.json") if file and file.exists()
    ]
    return {
        name: step for one in records if one.pop("build", "") == rig.work.name for name, step in one.items()
    }


def run_steps(rig: Rig) -> int:
    done = read_done(rig)

    def status(name: str) -> str:
        return done.get(name, {}).get("status", "waiting")

    def n_cuts(name: str) -> int:
        return done.get(name, {}).get("cuts", 0)

    # What has hung or failed comes last, and is tried again only if there is time.
    is_open = {name: status(name) not in ("passed", "missed") and n_cuts(name) < MAX_CUTS for name in STEPS}
    wanted = rig.args.steps or sorted(
        filter(is_open.get, STEPS), key=lambda n: (n_cuts(n), status(n) == "failed")
    )
    is_first, n_left = True, 0
    for name in wanted:
        if not is_first and rig.seconds_left() < STEPS[name][0]:
            n_left += status(name) in ("waiting", "unfinished")
            continue
        start = time.monotonic()
        finding = attempt(rig, name)
        cuts = n_cuts(name) + (finding.status == "unfinished" and name not in RESUMABLE)
        if finding.status == "unfinished" and cuts >= MAX_CUTS:
            finding.status = "failed"
        done[name] = dataclasses.asdict(finding) | {"seconds": round(time.monotonic() - start), "cuts": cuts}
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
            pack(args.program, args.lengths, args.pack)
            return 0
        return int(run_steps(Rig(args)))
    except OSError as problem:
        print(f"gpu-check: {problem}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
