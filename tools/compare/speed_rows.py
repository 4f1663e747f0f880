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
HAS_BF16 = "avx512_bf16" in Path("/proc/cpuinfo").read_text()
PRECISION = "bf16" if HAS_BF16 else "fp32"
HERE = Path(__file__).parent

TUNING_CONFIG = """
frozen_layers = {frozen_layers}
dropout = 0.1
[run]
share = false
[data]
train = {train}
dev = {dev}
tokenize = false
[train]
epochs = 1
max_tokens = {max_tokens}
schedule = plateau
lr = {lr}
beta2 = 0.999
clip_norm = 1
weight_decay = 0.01
label_smoothing = {smoothing}
validations = 0
"""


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

    def correct(self, text: Path, *flags: object) -> Run:
        return self.ours("correct", self.model, text, "--tokenized", *flags)

    def f_score(self, gold: Path, text: str) -> float:
        return float(json.loads(self.score(gold, text).out)["f"])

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
        lengths = run(sys.executable, HERE / "lengths.py", "--gectrain", self.gectrain, *self.train).out
        return self.write("lengths.tsv", lengths)

    @functools.cached_property
    def about(self) -> Figures:
        return dict(json.loads(run(self.gectrain, "info", self.model, "--json").out))

    @property
    def is_tagger(self) -> bool:
        return bool(self.about["kind"] == "tagger")

    @functools.cached_property
    def peer_model(self) -> Figures:
        exported, converted, partial = (self.work / name for name in ("exported", "converted", "partial"))
        if not exported.exists():
            run(self.gectrain, "convert", self.model, "--to", "hf", "--output", exported)
        if not converted.exists():
            converter = ["-m", "ctranslate2.converters.transformers", "--force", "--model", exported]
            if self.is_tagger:
                run(sys.executable, HERE / "speed_tagger.py", "convert", exported, partial)
            else:
                run(sys.executable, *converter, "--output_dir", partial)
            shutil.move(partial, converted)
        return dict(self.about["decode"], exported=str(exported), converted=str(converted))

    def peer(self, text: Path, settings: Figures) -> tuple[Run, str]:
        script = HERE / ("speed_tagger.py" if self.is_tagger else "speed_peer.py")
        output, env = self.work / "peer.txt", settings["library"] | settings["isa"]
        done = run(sys.executable, script, json.dumps(self.peer_model | settings), text, output, env=env)
        answer = json.loads(done.out)
        return Run(answer["seconds"], done.peak_mb, output.read_text()), answer["version"]


def pytorch_kernels(rig: Rig, trial_shape: str) -> kernels.TorchKernels:
    """Products in bf16 go to oneDNN, whatever the library for fp32."""
    if HAS_BF16:
        return kernels.TorchKernels("bf16 autocast", {}, "blas", 0, 0)
    trials = kernels.try_pytorch(rig.work, rig.peers_as_installed)[trial_shape]
    for trial in trials:
        print(f"  {trial.name}: {trial.seconds:.3f} s, {trial.gflops:.0f} GFLOP/s", file=sys.stderr)
    return min(trials, key=lambda trial: trial.seconds)


def run_pytorch(best: kernels.TorchKernels, script: str, *words: object) -> Run:
    # So that large tensors stay in malloc's heap, and are not mapped and zeroed at every step.
    env = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(1 << 40), "CUDA_VISIBLE_DEVICES": ""}
    return run(
        sys.executable, kernels.TORCH_SIDE, "run", best.route, HERE / script, *words, env=best.env | env
    )


def against_pytorch(rig: Rig, flags: str, trial_shape: str) -> Figures:
    best = pytorch_kernels(rig, trial_shape)
    words = [*flags.split(), "--lengths", rig.lengths]
    ours, peer = (
        rig.ours("bench", *words),
        run_pytorch(best, "torch_peer.py", *words, "--precision", PRECISION),
    )
    our, their = json.loads(ours.out), json.loads(peer.out)
    key = next(key for key in their if key.endswith("_per_s"))
    return {
        "size": f"{their['steps']:,} updates",
        "unit": "pieces/s",
        "peer": f"PyTorch {their['torch']} ({best.name})",
        "rate": our[key],
        "peer_rate": their[key],
        "mb": our["peak_host_mb"],  # its process goes on to measure sgemm
        "peer_mb": peer.peak_mb,
    }


def changed_pairs(rig: Rig, corpora: list[Path]) -> list[str]:
    tables = (run(rig.gectrain, "convert", corpus, "--to", "tsv").out for corpus in corpora)
    rows = (line.split("\t") for table in tables for line in table.splitlines())
    return [f"{row[0]}\t{row[1]}\n" for row in rows if row[0] != row[1] and all(row[:2])]


def against_transformers(rig: Rig, settings_json: str) -> Figures:
    """One epoch of the same sample. Our time is that of the stage, less that of one with a single update."""
    settings = json.loads(settings_json) | {"precision": PRECISION}
    corpus = rig.write("corpus.tsv", "".join(changed_pairs(rig, rig.train)))
    sample = run(sys.executable, HERE / "speed_tuning.py", "sample", json.dumps(settings), corpus).out
    train, dev = (
        rig.write("train.tsv", sample),
        rig.write("dev.tsv", "".join(changed_pairs(rig, [rig.gold])[::25])),
    )
    start = (
        "[tagger]\nmin_count = 1\n[bert]\nmodel = {model}\n[model]"
        if settings["tags"]
        else "[model]\ninit = {model}"
    )
    config = rig.write("tuning.ini", (start + TUNING_CONFIG).format(train=train, dev=dev, **settings))

    def ours(*overrides: str) -> tuple[Run, Figures, float]:
        shutil.rmtree(rig.work / "run", ignore_errors=True)
        done = rig.ours(config, f"run.dir={rig.work / 'run'}", *overrides)
        results = json.loads((rig.work / "run/results.json").read_text())
        return (
            done,
            results,
            next(stage["seconds"] for stage in results["stages"] if stage["name"] == "train"),
        )

    idle_seconds = ours("train.max_updates=1")[2]
    done, results, seconds = ours()
    settings["tags"] = settings["tags"] and results["tags"]["size"]
    best = pytorch_kernels(rig, "bert")
    peer = run_pytorch(best, "speed_tuning.py", "train", json.dumps(settings), train, dev)
    their, n_updates, n_pairs = json.loads(peer.out), results["train"]["updates"], sample.count("\n")
    losses = f"dev loss {results['train']['dev_loss']:.3f} / {their['dev_loss']:.3f}"
    return {
        "size": f"{n_pairs:,} pairs",
        "unit": "pairs/s",
        "peer": f"Transformers {their['version']} ({best.name})",
        "rate": n_pairs / ((seconds - idle_seconds) * n_updates / (n_updates - 1)),
        "peer_rate": n_pairs / their["seconds"],
        "mb": done.peak_mb,
        "peer_mb": peer.peak_mb,
        "quality": "" if settings["tags"] else losses,
    }


def best_peer_settings(rig: Rig, batches: list[int], count: int) -> Figures:
    """Tries each library, the instruction set, the threads and the batch, on some of the sentences."""
    times: dict[str, float] = {}
    is_single = batches == [1]
    n_sentences = min(count, 8 if is_single else 128)

    def seconds(trial: Figures) -> float:
        if str(trial) not in times:
            try:
                times[str(trial)] = took = rig.peer(rig.sample(n_sentences, "trial")[0], trial)[0].seconds
                print(f"  {describe(trial)}: {n_sentences / took:.1f} sentences/s", file=sys.stderr)
            except RunError as error:
                kernels.report_left_out(describe(trial), error)
                times[str(trial)] = math.inf
        return times[str(trial)]

    def fastest(base: Figures, changes: list[Figures]) -> Figures:
        return min((base | change for change in changes), key=seconds)

    # Several workers would not take one sentence at a time.
    settings = {"workers": 1 if is_single else rig.threads, "threads": rig.threads, "batch": batches[0]}
    best: Figures = settings | {
        "precision": "int8",
        "kernels": kernels.AS_INSTALLED,
        "library": {},
        "isa": {},
    }
    if rig.peers_as_installed:
        return best
    _ = rig.peer_model  # a failure to convert is no fault of one trial's
    if not rig.is_tagger:
        if "avx512bw" in Path("/proc/cpuinfo").read_text():
            best["isa"] = {"CT2_FORCE_CPU_ISA": "AVX512"}
        libraries = kernels.ctranslate2_kernels(rig.work)
        best = fastest(best, [{"kernels": name, "library": env} for name, env in libraries.items()])
        best = fastest(best, [{}, {"isa": {}}])
    best = fastest(best, [{}, {"threads": 1} if is_single else {"workers": 1}])
    return fastest(best, [{"batch": batch} for batch in batches])


def describe(settings: Figures) -> str:
    workers, isa = settings["workers"], ", AVX-512" if settings["isa"] else ""
    threads = f"{workers} × {settings['threads'] // workers} threads"
    return f"{settings['kernels']}{isa}; {threads}; batch {settings['batch']}"


def against_runtime(rig: Rig, count: int, is_single: bool) -> Figures:
    """Ours is a whole process at the model's defaults. The peer's loading is not counted."""
    text, gold, count = rig.sample(count)
    settings = best_peer_settings(rig, [1] if is_single else [16, 8, 32], count)
    ours = rig.correct(text, *(["--batch", 1] if is_single else []))
    peer, version = rig.peer(text, settings)
    return {
        "size": f"{count:,} sentences",
        "unit": "sentences/s",
        "peer": f"{'ONNX Runtime' if rig.is_tagger else 'CTranslate2'} {version} ({describe(settings)})",
        "rate": count / ours.seconds,
        "peer_rate": count / peer.seconds,
        "mb": ours.peak_mb,
        "peer_mb": peer.peak_mb,
        "quality": f"F0.5 {100 * rig.f_score(gold, ours.out):.2f} / {100 * rig.f_score(gold, peer.out):.2f}",
    }


def against_exact(rig: Rig, count: int) -> Figures:
    text, gold, count = rig.sample(count)
    ours, exact = rig.correct(text), rig.correct(text, "--exact")
    return {
        "size": f"{count:,} sentences",
        "unit": "sentences/s",
        "peer": "`--exact`",
        "rate": count / ours.seconds,
        "peer_rate": count / exact.seconds,
        "mb": ours.peak_mb,
        "peer_mb": exact.peak_mb,
        "quality": f"F0.5 {100 * rig.f_score(gold, ours.out):.2f} / {100 * rig.f_score(gold, exact.out):.2f}",
    }


def against_49_runs(rig: Rig, count: int) -> Figures:
    text, gold, n_sentences = rig.sample(count)
    sweep = rig.ours("sweep", rig.model, "--gold", gold, "--json")
    points = json.loads(sweep.out)["points"]
    seconds, peak_mb, scores = 0.0, 0.0, []
    for weight in LAMBDAS:
        corrected = rig.correct(text, "--lambda", weight, "--min-confidence", 0)
        scored = rig.score(gold, corrected.out)
        seconds += corrected.seconds + scored.seconds
        peak_mb = max(peak_mb, corrected.peak_mb, scored.peak_mb)
        scores.append(json.loads(scored.out))
    n_equal = sum(
        all(point[key] == score[key] for key in ("tp", "fp", "fn"))
        for point, score in zip(points, scores, strict=True)
    )
    return {
        "size": f"{n_sentences:,} sentences",
        "unit": "sentences/s",
        "peer": "49 runs of correct and score",
        "rate": n_sentences / sweep.seconds,
        "peer_rate": n_sentences / seconds,
        "mb": sweep.peak_mb,
        "peer_mb": peak_mb,
        "quality": f"{n_equal} of {len(LAMBDAS)} counts equal",
    }


def against_reading(rig: Rig) -> Figures:
    """The best of several tries, with the file in the page cache."""
    small, text = rig.work / "int8.h5", rig.write("one.txt", "She have lived in London since three years.\n")
    if not small.exists():
        run(rig.gectrain, "convert", rig.model, "--to", "h5", "--int8", "--output", small)
    reader = "import sys, timeit; print(timeit.timeit(open(sys.argv[1], 'rb').read, number=1))"
    tries = [(rig.ours("correct", small, text), run(sys.executable, "-c", reader, small)) for _ in range(7)]
    return {
        "size": "one sentence",
        "unit": "starts/s",
        "peer": "reading the file",
        "rate": 1 / min(ours.seconds for ours, _ in tries),
        "peer_rate": 1 / min(float(reading.out) for _, reading in tries),
        "mb": max(ours.peak_mb for ours, _ in tries),
        "peer_mb": small.stat().st_size / 2**20,
    }


def against_flags(rig: Rig, flags: str, other_flags: str) -> Figures:
    """Trains base twice with gectrain."""
    words = ["train", "--arch", "base", "--device", "cpu", "--lengths", rig.lengths, "--threads", rig.threads]
    ours, other = (
        json.loads(run(rig.gectrain, "bench", *words, *more.split()).out)
        for more in (flags, f"{flags} {other_flags}")
    )
    return {
        "size": ours["precision"],
        "unit": "pieces/s",
        "peer": f"`{other_flags}`",
        "rate": ours["target_tokens_per_s"],
        "peer_rate": other["target_tokens_per_s"],
        "mb": ours["peak_host_mb"],
        "peer_mb": other["peak_host_mb"],
    }


def apd(rig: Rig) -> Figures:
    """On the smallest model and the fastest arithmetic, where its share is largest."""
    flags = ["--arch", "small", "--int8", "--batch", 32, "--sentences", 128]
    figures = json.loads(rig.ours("bench", "apd", *flags).out)
    return {key: figures[key] for key in ("apd_overhead", "share_outside_model")}
