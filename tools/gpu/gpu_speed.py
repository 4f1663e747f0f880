"""The steps of gpu-check that measure. Each runs both sides, so a ratio is of one card at one time."""

import csv
import json
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from gpu_rig import ROOT, Finding, Rig, Skipped, cuda_tool, last_line, read_json, require

FUSED = ("train", "--arch", "big", "--fuse", "--max-tokens", "4096")
ADAM_BYTES_PER_WEIGHT = 34  # with clipping, and the bf16 copy

# By PyTorch, so that the floor owes nothing to our code. Zeros would multiply faster than real data.
CEILINGS = """
import json, torch
def seconds(work):
    marks = [torch.cuda.Event(enable_timing=True) for _ in range(2)]
    for mark in marks:
        for _ in range(20):
            work()
        mark.record()
    torch.cuda.synchronize()
    return marks[0].elapsed_time(marks[1]) / 20e3
a, b = torch.randn(2, 8192, 8192, device="cuda", dtype=torch.bfloat16)
x, y = torch.randn(2, 1 << 28, device="cuda")
product, copy = seconds(lambda: a @ b), seconds(lambda: y.copy_(x))
print(json.dumps({"flops": 2 * 8192**3 / product, "bytes": 2 * x.nbytes / copy}))
"""


def ceilings(rig: Rig) -> dict[str, float]:
    path = rig.work / "ceilings.json"
    if not path.exists():
        path.write_text(last_line(rig.output(sys.executable, "-c", CEILINGS)))
    return read_json(path)


def peer_lengths(rig: Rig) -> Path:
    if not rig.args.lengths:
        raise Skipped("it needs --lengths")
    return rig.args.lengths


def ours(rig: Rig, lengths: Path, *flags: str) -> dict[str, Any]:
    return json.loads(rig.gectrain("bench", *flags, "--lengths", lengths, "--device", rig.args.device))


def peers(rig: Rig, *flags: str) -> dict[str, Any]:
    command = [ROOT / "tools/compare/torch_peer.py", *flags, "--lengths", peer_lengths(rig)]
    figures = json.loads(last_line(rig.output(sys.executable, *command)))
    require(not figures["host"].startswith("cpu"), "PyTorch sees no GPU")
    return figures


def judge(key: str, own: dict[str, Any], peer: dict[str, Any], target: float) -> Finding:
    ratio = own[key] / peer[key]
    summary = f"{ratio:.2f}x PyTorch (target {target}x): {own[key]} against {peer[key]} {key}"
    figures = {"ratio": ratio, "gectrain": own, "peer": peer}
    return Finding(summary, "passed" if ratio >= target else "missed", figures)


def training(rig: Rig, job: tuple[str, ...], peer_mode: str, target: float) -> Finding:
    """It is judged by our eager mode, which real runs use."""
    lengths = peer_lengths(rig)
    if peer_mode == "graph":  # the peer's one shape
        lengths = rig.work / "one-shape.tsv"
        lengths.write_text("24\t24\n" * (4096 // 24 * 60))
    key = "tokens_per_s" if job[0] == "ged" else "target_tokens_per_s"
    eager, peak = ours(rig, lengths, *job), ceilings(rig)
    finding = judge(key, eager, peers(rig, *job, "--mode", peer_mode), target)
    floor_ms = 1e12 * eager["product_gflop_per_step"] / peak["flops"]
    floor_ms += 1e3 * ADAM_BYTES_PER_WEIGHT * eager["trained_weights"] / peak["bytes"]
    finding.summary += f"; {eager['ms_per_step']} ms a step, {eager['ms_per_step'] / floor_ms:.2f}x its floor"
    finding.figures |= {"floor_ms": floor_ms, "ceilings_per_s": peak}

    # A failure here must not cost the figures above.
    command = ["bench", *job, "--lengths", lengths, "--device", rig.args.device, "--mode", "graph"]
    status, printed, said = rig.run(*rig.program, *command)
    graph = finding.figures["gectrain_graph"] = json.loads(printed) if status == 0 else {}
    if graph.get("loss") == eager["loss"]:
        ratio = graph[key] / finding.figures["peer"][key]
        finding.summary += (
            f"; as graphs {ratio:.2f}x PyTorch, {graph['ms_per_step'] / floor_ms:.2f}x the floor"
        )
    else:
        finding.summary += f"; as graphs {'the loss differs' if graph else last_line(said)}"
        finding.status = "failed"
    return finding


def decoding(rig: Rig, batch: int, n_sentences: int) -> Finding:
    job = ("decode", "--arch", "big", "--batch", str(batch), "--sentences", str(n_sentences))
    return judge("sentences_per_s", ours(rig, peer_lengths(rig), *job), peers(rig, *job), 8)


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
