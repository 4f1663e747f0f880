"""Times gectrain against PyTorch, CTranslate2 and itself, and prints the table in Markdown.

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

    def ctranslate2(beam: int, batch: int, precision: str, title: str, target: float) -> Row:
        count = args.sentences if batch > 1 else args.single_sentences
        return Row(measure.against_ctranslate2, (count, beam, batch, precision), "model", title, target)

    return {
        "small": pytorch("train --arch small", "small", "train small", 1.6),
        "base": pytorch("train --arch base", "base", "train base", 1.35),
        "fuse": pytorch("train --arch base --fuse", "base", "train base with BERT-fuse", 1.35),
        "ged": pytorch("ged", "bert", "fine-tune BERT-base for GED", 2.7),
        "decode": pytorch("decode --arch base --batch 32", "decode", "decode base, beam 5, batch 32", 3.2),
        "fp32": ctranslate2(5, 32, "float32", "correct, beam 5, batch 32, fp32", 1.2),
        "int8": ctranslate2(5, 32, "int8", "correct, beam 5, batch 32, int8", 1.2),
        "single": ctranslate2(5, 1, "float32", "one sentence at a time, beam 5", 1.3),
        "greedy": ctranslate2(1, 1, "float32", "one sentence at a time, greedy with drafts", 3),
        "sweep": Row(
            measure.against_49_runs, (args.sweep_sentences,), "model", "sweep, scoring included", 10
        ),
        "load": Row(
            measure.loading,
            (),
            "model",
            "Loading the model's {file_mb:.0f} MB takes {load_s:.3f} s, or {int8_s:.3f} s with `--int8`; "
            "reading its file takes {read_s:.3f} s.",
        ),
        "scale": Row(
            measure.scaling,
            (args.sentences,),
            "model",
            "With `--int8`, {count:.0f} sentences take {once_s:.1f} s and {once_mb:.0f} MB; "
            "ten times as many take {tenfold_s:.1f} s and {tenfold_mb:.0f} MB.",
        ),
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
    add("--model", type=Path, help="a trained model.h5 without BERT-fuse, which CTranslate2 lacks")
    add(
        "--gold",
        type=Path,
        default=Path("data/wi+locness/m2/ABCN.dev.gold.bea19.m2"),
        help="default: BEA-dev",
    )
    add("--rows", help="some of small,base,fuse,ged,decode,fp32,int8,single,greedy,sweep,load,scale,apd")
    add("--rounds", type=int, default=1, help="of each row, whose medians are printed (default: 1)")
    add("--sentences", type=int, default=0, help="of the gold, to correct in batches (default: 0, all)")
    add("--single-sentences", type=int, default=500, help="to correct one at a time (default: 500)")
    add("--sweep-sentences", type=int, default=1000, help="to sweep, and to correct 49 times (default: 1000)")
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
    print("| work | against | gectrain | peer | unit | ratio | target | peak MB | F0.5 | equal |")
    print("|---" * 10 + "|")
    notes = []
    for name, r in results.items():
        row = rows[name]
        if not row.target:
            notes.append(row.title.format(**r))
            continue
        quality = "|"
        if "f" in r:
            quality = f"{100 * r['f']:.2f} / {100 * r['peer_f']:.2f} | "
            quality += f"{r['n_equal']} of {r['count']} {r['compared']}"
        print(
            f"| {row.title}, {r['size']} | {r['peer']} "
            f"| {r['rate']:,.1f} | {r['peer_rate']:,.1f} | {r['unit']} "
            f"| {r['ratio']:.2f}× | {row.target}×{'' if r['ratio'] >= row.target else ', missed'} "
            f"| {r['mb']:,.0f} / {r['peer_mb']:,.0f} | {quality} |"
        )
        if "share_in_products" in r:
            notes.append(
                f"{row.title}: {r['share_in_products']:.0%} of the time is in matrix products; "
                f"at sgemm's peak of {r['sgemm_peak_gflops']:.0f} GFLOP/s "
                f"they would take {r['share_at_sgemm_peak']:.0%} of it. "
                f"Ours run at {r['gflops']:.0f} GFLOP/s; in the trial, PyTorch's ran at "
                f"{r['peer_gflops']:.0f} ({r['installed_gflops']:.0f} as installed)."
            )
    if "fp32" in results and "int8" in results:
        notes.append(f"int8 changes F0.5 by {100 * (results['int8']['f'] - results['fp32']['f']):+.2f}.")
    print("\nPairs are gectrain's figure, then the peer's.\n")
    print("".join(f"- {note}\n" for note in notes), end="")


def use_best_threads_and_kernels(args: argparse.Namespace) -> None:
    """For both sides. OpenBLAS may be older than the processor, or held back by the environment."""
    os.environ.pop("OMP_WAIT_POLICY", None)
    os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = str(args.threads)
    tiny = ["decode", "--arch", "small", "--sentences", 1, "--device", "cpu"]
    if kernels := json.loads(run(args.gectrain, "bench", *tiny).out).get("better_blas_kernels"):
        os.environ["OPENBLAS_CORETYPE"] = kernels


def measure_rounds(name: str, row: Row, rig: Rig, args: argparse.Namespace) -> list[Figures]:
    """Those that the work folder does not hold yet."""
    store = args.work / "rounds.json"
    kept: dict[str, list[Figures]] = json.loads(store.read_text()) if store.exists() else {}
    inputs = {"model": [args.model, args.gold], "train": args.train}.get(row.needs, [])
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
            sys.exit(f"the row '{name}' needs a {rows[name].needs}; see --help")
    files = [args.gectrain, *([args.model, args.gold] if args.model else [])]
    files += args.train if any(rows[name].needs == "train" for name in names) else []
    for file in files:
        if not file.is_file():
            sys.exit(f"{file} is not a file")
    work = args.work / fingerprint(args.model)
    work.mkdir(parents=True, exist_ok=True)
    gectrain = args.gectrain.resolve()
    rig = Rig(gectrain, args.threads, work, args.train, args.model, args.gold, args.peers_as_installed)
    use_best_threads_and_kernels(args)

    results = {}
    for name in names:
        try:
            results[name] = medians(measure_rounds(name, rows[name], rig, args))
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
