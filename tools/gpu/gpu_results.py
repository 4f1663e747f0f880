"""The steps of gpu-check that ask whether results are right."""

import json
import re
import shutil
from pathlib import Path

from gpu_rig import ROOT, Finding, Rig, Skipped, cuda_tool, last_line, read_json, require

# Two heads make the quickstart's 64 wide, as the papers' are, so that attention runs on tensor cores.
WIDE_HEADS = ("model.heads=2",)
# Of the loss, or of 1 if that is more. Rounding shows most in mid-stage, where the loss falls fastest.
GAP_AT_ENDS, GAP_BETWEEN = 0.02, 0.1
LEAST_AGREEMENT = 0.95


def doctor(rig: Rig) -> Finding:
    status, printed, said = rig.run(
        *rig.program, "doctor", "--device", rig.args.device, "--width", rig.args.width
    )
    wrong = [line.strip() for line in printed.splitlines() if "FAILED" in line]
    require(status == 0, "; ".join(wrong) or f"status {status}: {last_line(said)}")
    card = re.findall(r"^GPU +(.*)", printed, re.MULTILINE)[0]
    return Finding(f"{card}: {last_line(printed)}", figures={"card": card})


def sanitize(rig: Rig, tool: str) -> Finding:
    # The back end checks each call's status itself, and races are looked for only in our own kernels.
    flags = ["--report-api-errors", "no"] if tool == "memcheck" else ["--kernel-name", "kns=_kernel"]
    sanitizer = [cuda_tool("compute-sanitizer"), "--tool", tool, "--error-exitcode", 9, *flags]
    *environment, program = rig.program
    status, printed, said = rig.run(
        *environment, *sanitizer, program, "doctor", "--device", rig.args.device, "--width", 8
    )
    if "Device not supported" in printed + said:
        raise Skipped("compute-sanitizer does not support this device")
    summary = re.search(r"\w+ SUMMARY.*", printed + said)
    require(
        status == 0 and summary, f"status {status}: {summary[0] if summary else last_line(printed + said)}"
    )
    return Finding(summary[0] if summary else "")


def quickstart(rig: Rig, folder: Path, device: str, settings: tuple[str, ...]) -> list[object]:
    fixed = [f"run.dir={folder}", f"run.device={device}", "run.share=false", "run.threads=2"]
    fixed += ["decode.int8=false"]  # so that the two devices choose among the same shortcuts
    return ["configs/quickstart.ini", *fixed, *settings, *rig.args.set]


def train_on_both(rig: Rig, settings: tuple[str, ...]) -> list[Path]:
    """The CPU's folder and the GPU's. A run that has ended is not made again."""
    folders = []
    for device in ("cpu", rig.args.device):
        folders.append(rig.work / "-".join((device, *settings)).replace("=", "-").replace(":", "-"))
        rig.gectrain(*quickstart(rig, folders[-1], device, settings))
    return folders


def dev_losses(folder: Path) -> dict[tuple[str, int], float]:
    records = map(json.loads, (folder / "log.jsonl").read_text().splitlines())
    return {(r["stage"], r["epoch"]): r["dev_loss"] for r in records if "dev_loss" in r}


def curve(rig: Rig, settings: tuple[str, ...]) -> Finding:
    cpu, gpu = map(dev_losses, train_on_both(rig, settings))
    require(cpu and cpu.keys() == gpu.keys(), "the two runs have different epochs")
    excess = {}
    for (stage, epoch), loss in cpu.items():
        allowed = GAP_BETWEEN if epoch > 1 and (stage, epoch + 1) in cpu else GAP_AT_ENDS
        excess[stage, epoch] = abs(gpu[stage, epoch] - loss) / (allowed * max(loss, 1))
    worst = stage, epoch = max(excess, key=lambda key: excess[key])
    return Finding(
        f"of {len(cpu)} dev losses, the worst is {stage}'s after epoch {epoch}: {gpu[worst]:.4f} "
        f"against the CPU's {cpu[worst]:.4f}, {excess[worst]:.0%} of the gap allowed",
        "passed" if excess[worst] <= 1 else "failed",
        {"stage, epoch, cpu, gpu": [[*key, cpu[key], gpu[key]] for key in cpu]},
    )


def models(rig: Rig) -> Finding:
    lines = (ROOT / "sample/test.m2").read_text().splitlines()
    sentences = [line[2:] for line in lines if line.startswith("S ")][: rig.args.sentences]
    text = rig.work / "sentences.txt"
    text.write_text("\n".join(sentences) + "\n")
    counts = []
    for folder in train_on_both(rig, WIDE_HEADS):
        command = ["correct", folder / "model.h5", text, "--tokenized", "--device"]
        cpu, gpu = (rig.gectrain(*command, device).splitlines() for device in ("cpu", rig.args.device))
        require(len(cpu) == len(gpu) == len(sentences), "lines were lost")
        require(cpu != sentences, "the model changes no sentence, so there is nothing to compare")
        counts.append(sum(a == b for a, b in zip(cpu, gpu, strict=True)))
    return Finding(
        f"of {len(sentences)} sentences, both devices correct {counts[0]} alike with the CPU's model, "
        f"and {counts[1]} with the GPU's",
        "passed" if min(counts) >= LEAST_AGREEMENT * len(sentences) else "failed",
    )


def resume(rig: Rig) -> Finding:
    unbroken, killed = train_on_both(rig, WIDE_HEADS)[1], rig.work / "killed"
    shutil.rmtree(killed, ignore_errors=True)
    command = [*rig.program, *quickstart(rig, killed, rig.args.device, WIDE_HEADS)]
    rig.run(*command, "run.checkpoint_minutes=0", kill_when=(killed / "train.checkpoint.h5").exists)
    status, _, said = rig.run(*command)
    require(status == 0, f"status {status}: {last_line(said)}")
    updates = re.findall(r"train: resuming after update (\d+)", said)
    require(updates and "train: epoch" in said, "the run was not killed in the middle of training")
    digests = [read_json(folder / "results.json")["weights_digest"] for folder in (unbroken, killed)]
    require(digests[0] == digests[1], f"killed after update {updates[0]}, it ends with other weights")
    return Finding(f"killed after update {updates[0]}, it ends with the unbroken run's weights")


def main_job(rig: Rig, name: str, *settings: str) -> Finding:
    """Its two variants share the tuned BERT."""
    if not rig.args.data:
        raise Skipped("it needs --data")
    folder = rig.work / "runs" / name
    places = [f"run.dir={folder}", f"run.device={rig.args.device}", f"data.root={rig.args.data}"]
    places += [f"bert.model={rig.args.bert}"] if rig.args.bert else []
    rig.gectrain("configs/bert_fuse_ged.ini", *places, *settings)
    results = read_json(folder / "results.json")
    shutil.copy(folder / "report.html", rig.args.out / f"{name}.html")
    f = results["sweep"]["settings"]["balance"]["f"]
    return Finding(f"{results['seconds'] / 60:.0f} minutes; F0.5 on dev {100 * f:.2f}", figures=results)
