"""The measurements of speed.py. Each gives one round's figures."""

import functools
import json
import math
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import speed_kernels as kernels
from speed_process import Run, RunError, run

Figures = dict[str, Any]

LAMBDAS = [f"{(step + 2) / 20:.2f}" for step in range(49)]


@dataclass
class Rig:
    gectrain: Path
    threads: int
    work: Path  # for this model alone
    train: list[Path]
    model: Path
    gold: Path
    peers_as_installed: bool

    def ours(self, *words: object) -> Run:
        return run(self.gectrain, *words, "--device", "cpu", "--threads", self.threads)

    def correct(self, text: Path, *flags: object, weight: str = "1") -> Run:
        """Without a floor, as the peer has none, and in fp32 unless the flags say otherwise."""
        plain = ["--lambda", weight, "--min-confidence", 0, *([] if "--int8" in flags else ["--exact"])]
        return self.ours("correct", self.model, text, "--tokenized", *plain, *flags)

    def load(self, *flags: object) -> Run:
        empty = self.write("empty.txt", "")
        return min((self.correct(empty, *flags) for _ in range(3)), key=lambda done: done.seconds)

    def score(self, gold: Path, text: str) -> Run:
        scored = self.write("scored.txt", text)
        return run(self.gectrain, "score", "--metric", "errant", "--gold", gold, "--json", scored)

    def write(self, name: str, text: str) -> Path:
        (self.work / name).write_text(text)
        return self.work / name

    def sample(self, count: int, name: str = "sample") -> tuple[Path, Path, int]:
        """Evenly spaced sentences of the gold, or all for 0: their text, their M2 and their number."""
        blocks = re.split(r"\n\s*\n", self.gold.read_text().strip())
        if 0 < count < len(blocks):
            blocks = [blocks[i * len(blocks) // count] for i in range(count)]
        text = "".join(block.split("\n")[0][2:] + "\n" for block in blocks)
        return (
            self.write(f"{name}.txt", text),
            self.write(f"{name}.m2", "\n\n".join(blocks) + "\n\n"),
            len(blocks),
        )

    @functools.cached_property
    def lengths(self) -> Path:
        script = Path(__file__).with_name("lengths.py")
        return self.write(
            "lengths.tsv", run(sys.executable, script, "--gectrain", self.gectrain, *self.train).out
        )

    @functools.cached_property
    def peer_model(self) -> Figures:
        exported, converted = self.work / "exported", self.work / "ctranslate2"
        if not exported.exists():
            run(self.gectrain, "convert", self.model, "--to", "hf", "--output", exported)
        if not converted.exists():
            partial = self.work / "partial"
            converter = "ctranslate2.converters.transformers"
            run(sys.executable, "-m", converter, "--model", exported, "--output_dir", partial, "--force")
            shutil.move(partial, converted)
        decode = json.loads(run(self.gectrain, "info", self.model, "--json").out)["decode"]
        return decode | {"exported": str(exported), "converted": str(converted), "threads": self.threads}

    def peer(self, text: Path, settings: Figures) -> tuple[Run, str]:
        script, output = Path(__file__).with_name("speed_peer.py"), self.work / "peer.txt"
        done = run(
            sys.executable,
            script,
            json.dumps(self.peer_model | settings),
            text,
            output,
            env=settings["library"] | settings["isa"],
        )
        answer = json.loads(done.out)
        return Run(answer["seconds"], done.peak_mb, output.read_text()), answer["version"]


def against_pytorch(rig: Rig, flags: str, trial_shape: str) -> Figures:
    trials = kernels.try_pytorch(rig.work, rig.peers_as_installed)[trial_shape]
    for trial in trials:
        print(f"  {trial.name}: {trial.seconds:.3f} s, {trial.gflops:.0f} GFLOP/s", file=sys.stderr)
    best = min(trials, key=lambda trial: trial.seconds)
    words = [*flags.split(), "--lengths", rig.lengths]
    ours = rig.ours("bench", *words)
    command = [kernels.TORCH_SIDE, "run", best.route, Path(__file__).with_name("torch_peer.py"), *words]
    peer = run(sys.executable, *command, env=best.env | {"CUDA_VISIBLE_DEVICES": ""})
    our, their = json.loads(ours.out), json.loads(peer.out)
    key = next(key for key in their if key.endswith("_per_s"))
    counted = "sentences" if their["job"] == "decode" else "steps"
    return {
        "size": f"{their[counted]:,} {counted}",
        "unit": key.removesuffix("_per_s").replace("_", " ") + "/s",
        "peer": f"PyTorch {their['torch']} ({best.name})",
        "rate": our[key],
        "peer_rate": their[key],
        "mb": our["peak_host_mb"],  # its process goes on to measure sgemm
        "peer_mb": peer.peak_mb,
        "gflops": our["sgemm_peak_gflops"] * our["share_at_sgemm_peak"] / our["share_in_products"],
        "peer_gflops": best.gflops,
        "installed_gflops": trials[0].gflops,
    } | {key: our[key] for key in ("share_in_products", "share_at_sgemm_peak", "sgemm_peak_gflops")}


def best_peer_settings(rig: Rig, settings: Figures, count: int) -> Figures:
    """Tries each library, then the instruction set, then the use of threads, on a part of the sentences."""
    times: dict[str, float] = {}

    def seconds(trial: Figures, n_sentences: int) -> float:
        key = f"{trial} {n_sentences}"
        if key not in times:
            try:
                times[key] = rig.peer(rig.sample(n_sentences, "trial")[0], trial)[0].seconds
                print(f"  {describe(trial)}: {n_sentences / times[key]:.1f} sentences/s", file=sys.stderr)
            except RunError as error:
                kernels.report_left_out(describe(trial), error)
                times[key] = math.inf
        return times[key]

    def fastest(base: Figures, changes: list[Figures], least: int) -> Figures:
        n_sentences = min(count, max(count // 16, least))
        return min((base | change for change in changes), key=lambda trial: seconds(trial, n_sentences))

    settings = settings | {"workers": 1, "threads": rig.threads}
    settings |= {"kernels": kernels.AS_INSTALLED, "library": {}, "isa": {}}
    if rig.peers_as_installed:
        return settings
    _ = rig.peer_model  # a failure to convert is no fault of one trial's
    if "avx512bw" in Path("/proc/cpuinfo").read_text():
        settings["isa"] = {"CT2_FORCE_CPU_ISA": "AVX512"}
    libraries = kernels.ctranslate2_kernels(rig.work, settings["precision"])
    settings = fastest(settings, [{"kernels": name, "library": env} for name, env in libraries.items()], 3)
    settings = fastest(settings, [{}, {"isa": {}}], 3)
    if rig.threads == 1:
        return settings
    # Several workers would not take one sentence at a time.
    other = {"workers": rig.threads} if settings["batch"] > 1 else {"threads": 1}
    return fastest(settings, [{}, other], max(rig.threads * settings["batch"], 3))


def describe(settings: Figures) -> str:
    workers, isa = settings["workers"], ", AVX-512" if settings["isa"] else ""
    return f"{settings['kernels']}{isa}; {workers} × {settings['threads'] // workers} threads"


def against_ctranslate2(rig: Rig, count: int, beam: int, batch: int, precision: str) -> Figures:
    text, gold, count = rig.sample(count)
    settings = best_peer_settings(rig, {"beam": beam, "batch": batch, "precision": precision}, count)
    flags = ["--beam", beam, "--batch", batch, *(["--int8"] if precision == "int8" else [])]
    load, ours = rig.load(*flags), rig.correct(text, *flags)
    peer, version = rig.peer(text, settings)
    return {
        "size": f"{count:,} sentences",
        "unit": "sentences/s",
        "peer": f"CTranslate2 {version} ({describe(settings)})",
        "rate": count / (ours.seconds - load.seconds),
        "peer_rate": count / peer.seconds,
        "mb": ours.peak_mb,
        "peer_mb": peer.peak_mb,
        "f": json.loads(rig.score(gold, ours.out).out)["f"],
        "peer_f": json.loads(rig.score(gold, peer.out).out)["f"],
        "n_equal": sum(
            a == b for a, b in zip(ours.out.split("\n")[:-1], peer.out.split("\n")[:-1], strict=True)
        ),
        "count": count,
        "compared": "outputs",
    }


def against_49_runs(rig: Rig, count: int) -> Figures:
    text, gold, n_sentences = rig.sample(count)
    sweep = rig.ours("sweep", rig.model, "--gold", gold, "--json", "--exact")
    points = json.loads(sweep.out)["points"]
    seconds, peak_mb, scores = 0.0, 0.0, []
    for weight in LAMBDAS:
        corrected = rig.correct(text, weight=weight)
        scored = rig.score(gold, corrected.out)
        seconds += corrected.seconds + scored.seconds
        peak_mb = max(peak_mb, corrected.peak_mb, scored.peak_mb)
        scores.append(json.loads(scored.out))
    return {
        "size": f"{n_sentences:,} sentences",
        "unit": "sentences/s",
        "peer": "49 runs of correct and score",
        "rate": n_sentences / sweep.seconds,
        "peer_rate": n_sentences / seconds,
        "mb": sweep.peak_mb,
        "peer_mb": peak_mb,
        "f": max(point["f"] for point in points),
        "peer_f": max(score["f"] for score in scores),
        "n_equal": sum(
            all(point[key] == score[key] for key in ("tp", "fp", "fn"))
            for point, score in zip(points, scores, strict=True)
        ),
        "count": len(LAMBDAS),
        "compared": "counts",
    }


def loading(rig: Rig) -> Figures:
    start_up = min(run(rig.gectrain, "--version").seconds for _ in range(3))
    # In a process of its own, since the memory of this one would count towards its children's peaks.
    reader = "import sys, timeit; print(timeit.timeit(open(sys.argv[1], 'rb').read, number=1))"
    return {
        "file_mb": rig.model.stat().st_size / 2**20,
        "load_s": rig.load().seconds - start_up,
        "int8_s": rig.load("--int8").seconds - start_up,
        "read_s": min(float(run(sys.executable, "-c", reader, rig.model).out) for _ in range(3)),
    }


def scaling(rig: Rig, count: int) -> Figures:
    text, _, count = rig.sample(count)
    load = rig.load("--int8").seconds
    once, tenfold = (rig.correct(rig.write("long.txt", text.read_text() * n), "--int8") for n in (1, 10))
    return {
        "count": count,
        "once_s": once.seconds - load,
        "once_mb": once.peak_mb,
        "tenfold_s": tenfold.seconds - load,
        "tenfold_mb": tenfold.peak_mb,
    }


def apd(rig: Rig) -> Figures:
    """On the smallest model and the fastest arithmetic, where its share is largest."""
    flags = ["--arch", "small", "--int8", "--batch", 32, "--sentences", 128]
    figures = json.loads(rig.ours("bench", "apd", *flags).out)
    return {key: figures[key] for key in ("apd_overhead", "share_outside_model")}
