"""Times gectrain against its peers and itself, and prints the table in Markdown.

Leave the machine alone while it runs. Each finished round of a row is kept in the work folder, so the same
command resumes; another build, model or size is measured anew. A row that fails, or Ctrl-C, still leaves
the table of the others.
"""

import argparse
import hashlib
import json
import os
import statistics
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import speed_rows as measure
from speed_process import RunError, run
from speed_rows import Figures, Rig

ROOT = Path(__file__).resolve().parents[2]
TRAINING_SETS = ["wi+locness/m2/ABC.train.gold.bea19.m2", "fce/m2/fce.train.gold.bea19.m2"]
MODELS = ("bart", "t5", "tagger")


@dataclass
class Row:
    measure: Callable[..., Figures]
    settings: tuple
    needs: str  # the argument without which it cannot run
    title: str  # of a ratio; otherwise a sentence, as a format of its figures
    target: float = 0


def declare_rows(args: argparse.Namespace) -> dict[str, Row]:
    def pytorch(flags: str, trial_shape: str, title: str, target: float) -> Row:
        settings = (f"{flags} {args.bench_flags}", trial_shape)
        return Row(measure.against_pytorch, settings, "train", title, target)

    def runtime(model: str, title: str, target: float, is_single: bool = False) -> Row:
        settings = (args.single_sentences if is_single else args.sentences, is_single)
        return Row(measure.against_runtime, settings, model, title, target)

    def exact(model: str, title: str) -> Row:
        return Row(measure.against_exact, (args.sentences,), model, title, 1)

    def own(flags: str, other_flags: str) -> Row:
        return Row(measure.against_flags, (flags, other_flags), "train", "Train base", 1)

    def tuning(model: str, title: str, lr: float, is_tagger: bool = False) -> Row:
        """As the configs for a CPU have it."""
        settings = {"model": model, "lr": lr, "updates": args.updates, "tags": is_tagger}
        settings |= {"max_tokens": 1500, "frozen_layers": 1, "smoothing": 0.1}
        settings |= {"max_tokens": 1000, "frozen_layers": 2, "smoothing": 0} if is_tagger else {}
        return Row(measure.against_transformers, (json.dumps(settings),), "train", title, 2)

    return {
        "bart": runtime("bart", "Correct with BART-base", 5),
        "single": runtime("bart", "The same, one sentence at a time", 5, is_single=True),
        "t5": runtime("t5", "Correct with Flan-T5-base", 4),
        "tagger": runtime("tagger", "Correct with the RoBERTa-base tagger", 1.5),
        "exact-bart": exact("bart", "Correct with BART-base"),
        "exact-t5": exact("t5", "Correct with Flan-T5-base"),
        "exact-tagger": exact("tagger", "Correct with the tagger"),
        "tune-bart": tuning("facebook/bart-base", "Fine-tune BART-base", 4e-5),
        "tune-t5": tuning("google/flan-t5-base", "Fine-tune Flan-T5-base", 1.5e-4),
        "tune-tagger": tuning("FacebookAI/roberta-base", "Fine-tune the tagger", 3e-5, is_tagger=True),
        "base": pytorch("train --arch base", "base", "Train base", 1.5),
        "fuse": pytorch("train --arch base --fuse", "base", "Train base with BERT-fuse", 1.5),
        "ged": pytorch("ged", "bert", "Fine-tune BERT-base for GED", 2),
        "openblas": own("--precision fp32", "--device cpu:openblas"),
        "onednn": own("", "--device cpu:onednn"),
        "fp32": own("", "--precision fp32"),
        "cold": Row(measure.against_reading, (), "bart", "A cold process with int8 BART", 0.5),
        "sweep": Row(measure.against_49_runs, (args.sweep_sentences,), "bart", "Sweep and score", 10),
        "apd": Row(
            measure.apd,
            (),
            "gectrain",
            "The APD step adds {apd_overhead:.2%} to a beam search of the same length (small, int8); "
            "all the work outside the model is {share_outside_model:.2%} of it.",
        ),
    }


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="speed", description=__doc__)
    add = parser.add_argument
    add("--train", action="append", type=Path, help="a corpus for sentence lengths (default: W&I and FCE)")
    for model in MODELS:
        add(f"--{model}", type=Path, metavar="MODEL", help=f"the model.h5 of {model}_cpu.ini")
    add(
        "--gold",
        type=Path,
        default=Path("data/wi+locness/m2/ABCN.dev.gold.bea19.m2"),
        help="default: BEA-dev",
    )
    add("--rows", help="some of them, with commas between; a wrong name lists all")
    add("--rounds", type=int, default=1, help="of each row, whose medians are printed (default: 1)")
    add("--sentences", type=int, default=0, help="of the gold, to correct in batches (default: 0, all)")
    add("--single-sentences", type=int, default=100, help="to correct one at a time (default: 100)")
    add("--sweep-sentences", type=int, default=100, help="to sweep, and to correct 49 times (default: 100)")
    add("--updates", type=int, default=16, help="of fine-tuning (default: 16)")
    add("--bench-flags", default="", help="more flags for both sides of the PyTorch rows")
    add("--peers-as-installed", action="store_true", help="without the trial of their kernels and threads")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)), help="for each side (default: all)")
    add("--gectrain", type=Path, default=ROOT / "build/gectrain", help="the program")
    add("--work", type=Path, default=ROOT / "build/speed", help="for the kept rounds and the peer's models")
    args = parser.parse_args()
    args.train = args.train or [Path("data", name) for name in TRAINING_SETS]
    return args


def fingerprint(*files: Path | None) -> str:
    stamps = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files if file]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:12]


def medians(rounds: list[Figures]) -> Figures:
    """The ratio is the median of each round's own."""
    rounds = [r | {"ratio": r["rate"] / r["peer_rate"]} if "rate" in r else r for r in rounds]
    return {key: statistics.median_low(r[key] for r in rounds) for key in rounds[0]}


def print_table(rows: dict[str, Row], results: dict[str, Figures]) -> None:
    print("| work | against | rates | ratio | target | peak MB | quality |")
    print("|---" * 7 + "|")
    notes = []
    for name, r in results.items():
        row = rows[name]
        if not row.target:
            notes.append(row.title.format(**r))
            continue
        print(
            f"| {row.title}, {r['size']} | {r['peer']} "
            f"| {r['rate']:,.1f} / {r['peer_rate']:,.1f} {r['unit']} "
            f"| {r['ratio']:.2f}× | {row.target}×{'' if r['ratio'] >= row.target else ', missed'} "
            f"| {r['mb']:,.0f} / {r['peer_mb']:,.0f} | {r.get('quality', '')} |"
        )
    print("\nPairs are gectrain's figure, then the peer's.\n")
    print("".join(f"- {note}\n" for note in notes), end="")


def use_best_threads_and_kernels(args: argparse.Namespace) -> None:
    """For both sides. OpenBLAS may be older than the processor, or held back by the environment."""
    os.environ.pop("OMP_WAIT_POLICY", None)
    os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = str(args.threads)
    tiny = ["decode", "--arch", "small", "--sentences", 1, "--device", "cpu"]
    if kernels := json.loads(run(args.gectrain, "bench", *tiny).out).get("better_blas_kernels"):
        os.environ["OPENBLAS_CORETYPE"] = kernels


def measure_rounds(name: str, row: Row, args: argparse.Namespace) -> list[Figures]:
    """Those that the work folder does not hold yet."""
    store = args.work / "rounds.json"
    kept: dict[str, list[Figures]] = json.loads(store.read_text()) if store.exists() else {}
    model = vars(args)[row.needs] if row.needs in MODELS else args.gectrain
    work = args.work / fingerprint(model)
    work.mkdir(parents=True, exist_ok=True)
    rig = Rig(
        args.gectrain.resolve(), args.threads, work, args.train, model, args.gold, args.peers_as_installed
    )
    inputs = args.train if row.needs == "train" else [model, args.gold] if row.needs in MODELS else []
    settings = (*row.settings, args.threads, args.peers_as_installed)
    rounds = kept.setdefault(f"{name} {settings} {fingerprint(args.gectrain, *inputs)}", [])
    while len(rounds) < args.rounds:
        print(f"{name}: round {len(rounds) + 1} of {args.rounds}", file=sys.stderr)
        start = time.perf_counter()
        rounds.append(row.measure(rig, *row.settings))
        print(f"  took {time.perf_counter() - start:.0f} s", file=sys.stderr)
        store.with_suffix(".new").write_text(json.dumps(kept, indent=1))
        store.with_suffix(".new").replace(store)
    return rounds


def main() -> None:
    args = parse_arguments()
    rows = declare_rows(args)
    names = (
        args.rows.split(",") if args.rows else [name for name, row in rows.items() if vars(args)[row.needs]]
    )
    for name in names:
        if name not in rows:
            sys.exit(f"there is no row '{name}'; choose among {','.join(rows)}")
        if not vars(args)[rows[name].needs]:
            sys.exit(f"the row '{name}' needs --{rows[name].needs}; see --help")
    files = [args.gectrain, args.gold, *filter(None, map(vars(args).get, MODELS))]
    files += args.train if any(rows[name].needs == "train" for name in names) else []
    for file in files:
        if not file.is_file():
            sys.exit(f"{file} is not a file")
    use_best_threads_and_kernels(args)

    results = {}
    for name in names:
        try:
            results[name] = medians(measure_rounds(name, rows[name], args))
        except KeyboardInterrupt:
            break
        except RunError as error:
            print(f"{name}: {error}", file=sys.stderr)
        except Exception:  # such as a peer's output in a new form, which must not cost the later rows
            traceback.print_exc()
    print_table(rows, results)
    if missing := [name for name in names if name not in results]:
        sys.exit(f"not measured: {','.join(missing)}")


if __name__ == "__main__":
    main()
