"""The steps of gpu-check that measure. Each runs both sides, so a ratio is of one card at one time."""

import csv
import hashlib
import json
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from gpu_rig import Finding, Rig, Skipped, cuda_tool, last_line, read_json, require

FUSED = ("train", "--arch", "big", "--fuse", "--max-tokens", "4096")
ADAM_BYTES_PER_WEIGHT = 34  # with clipping, and the bf16 copy
MOST_FLOORS = 1.3


def peers(rig: Rig, *flags: str) -> dict[str, Any]:
    """It runs before ours, and once on a host for all builds."""
    if not rig.lengths:
        raise Skipped("it needs --lengths")
    name = hashlib.sha256(repr(flags).encode() + rig.lengths.read_bytes()).hexdigest()[:12]
    path = rig.args.work / f"peer-{name}.json"
    if not path.exists():
        line = last_line(rig.output(sys.executable, rig.args.peer, *flags, "--lengths", rig.lengths))
        require(not json.loads(line)["host"].startswith("cpu"), "PyTorch sees no GPU")
        path.write_text(line)
    figures: dict[str, Any] = read_json(path)
    rig.peers_note += "".join(f"; PyTorch: {v} {k}" for k, v in figures.items() if k.endswith("_per_s"))
    return figures


def ours(rig: Rig, lengths: Path | None, *flags: str) -> dict[str, Any]:
    return json.loads(rig.gectrain("bench", *flags, "--lengths", lengths, "--device", rig.args.device))


def judge(key: str, own: dict[str, Any], peer: dict[str, Any], target: float) -> Finding:
    ratio = own[key] / peer[key]
    summary = f"{ratio:.2f}x PyTorch (target {target}x): {own[key]} against {peer[key]} {key}"
    figures = {"ratio": ratio, "gectrain": own, "peer": peer}
    return Finding(summary, "passed" if ratio >= target else "missed", figures)


def training(rig: Rig, job: tuple[str, ...], peer_mode: str, target: float) -> Finding:
    peer, peak, lengths = peers(rig, *job, "--mode", peer_mode), peers(rig, "ceilings"), rig.lengths
    if peer_mode == "graph":  # the peer's one shape
        lengths = rig.work / "one-shape.tsv"
        lengths.write_text("24\t24\n" * (4096 // 24 * 60))
    own = ours(rig, lengths, *job)
    finding = judge("tokens_per_s" if job[0] == "ged" else "target_tokens_per_s", own, peer, target)
    floor_ms = 1e12 * own["product_gflop_per_step"] / peak["flops"]
    floor_ms += 1e3 * ADAM_BYTES_PER_WEIGHT * own["trained_weights"] / peak["bytes"]
    finding.summary += f"; {own['ms_per_step']} ms a step, {own['ms_per_step'] / floor_ms:.2f}x its floor"
    finding.summary += (
        f"; {own['slow_products']} products took the slow kernel" if own["slow_products"] else ""
    )
    finding.figures |= {"floor_ms": floor_ms, "ceilings": peak}
    if job == FUSED and own["ms_per_step"] > MOST_FLOORS * floor_ms:
        finding.status = "missed"
    return finding


def decoding(rig: Rig, batch: int, n_sentences: int) -> Finding:
    job = ("decode", "--arch", "big", "--batch", str(batch), "--sentences", str(n_sentences))
    peer = peers(rig, *job)
    return judge("sentences_per_s", ours(rig, rig.lengths, *job), peer, 8)


def profile(rig: Rig) -> Finding:
    """Counted from the first attention, so that making the weights is left out."""
    table = rig.work / "kernels.csv"
    ncu = [cuda_tool("ncu"), "--metrics", "gpu__time_duration.sum", "--print-units", "base", "--csv"]
    ncu += ["--clock-control", "none", "--cache-control", "none", "--log-file", str(table)]
    *environment, program = rig.program
    status, _, said = rig.run(
        *environment, *ncu, program, "bench", *FUSED, "--steps", 1, "--device", rig.args.device
    )
    lines = table.read_text().splitlines() if table.exists() else []
    rows = list(csv.DictReader(line for line in lines if line.startswith('"')))
    if status != 0 or not rows:
        raise Skipped(f"ncu cannot profile here: {last_line(lines[-1] if lines else said)}")
    times: Counter[str] = Counter()
    for row in rows:
        if times or "attention" in row["Kernel Name"]:
            name = re.sub(r"^void |\(.*", "", row["Kernel Name"])
            times[name] += round(float(row["Metric Value"].replace(",", "")))
    shares = {name: round(time / times.total(), 4) for name, time in times.most_common()}
    return Finding(", ".join(f"{name[:40]} {shares[name]:.0%}" for name in list(shares)[:8]), figures=shares)
