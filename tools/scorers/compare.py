#!/usr/bin/env python3
"""Checks `gectrain score` against the official scorers on random small cases.

Sentences are drawn from a few words, so that ties, repeats and overlaps are common.
Only the scorers that you name are run.
"""

import argparse
import random
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from official import add_arguments, counts_of, ours, output_of, total_row

WORDS = ["a", "b", "c", "A", "ab", "é", "É", ","]
TYPES = ["R:NOUN", "R:VERB:SVA", "M:DET", "U:DET", "R:DET", "UNK"]
BETAS = [0.5, 0.5, 0.3, 1.0, 2.0]

Sentence = list[str]
Results = tuple[object, object]  # ours, and the official tool's


class Case:
    def __init__(self, args: argparse.Namespace, seed: int, folder: Path) -> None:
        self.args = args
        self.folder = folder
        self.random = random.Random(seed)
        self.words = WORDS[: self.random.randint(2, len(WORDS))]
        self.beta = self.random.choice(BETAS)
        self.sources = [self.sentence(1, 8) for _ in range(args.sentences)]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def sentence(self, shortest: int, longest: int) -> Sentence:
        return self.random.choices(self.words, k=self.random.randint(shortest, longest))

    def changed(self, source: Sentence) -> Sentence:
        words = list(source)
        for _ in range(self.random.randint(0, 4)):
            at = self.random.randint(0, len(words))
            words[at : at + self.random.randint(0, 2)] = self.sentence(0, 3)
        return words

    def correction(self) -> str:
        text = " ".join(self.sentence(0, 2))
        if self.chance(0.1):
            return f"{text or '-NONE-'}||{self.random.choice(self.words)}"
        return (
            self.random.choice(["-NONE-", f" {text} ", text.replace(" ", "  ")]) if self.chance(0.1) else text
        )

    def edits(self, source: Sentence) -> list[str]:
        if self.chance(0.15):
            return ["-1 -1|||noop|||-NONE-"]
        starts = [self.random.randint(0, len(source)) for _ in range(self.random.randint(1, 5))]
        edits = []
        for start in starts if self.chance(0.2) else sorted(starts):
            end = start + self.random.choice([0, 0, 1, 1, 1, 2, 3])
            edit = f"{start} {end}|||{self.random.choice(TYPES)}|||{self.correction()}"
            edits += [edit] * (2 if self.chance(0.1) else 1)
        return edits

    def write(self, name: str, lines: list[str]) -> Path:
        path = self.folder / name
        path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        return path

    def write_changed(self, name: str) -> Path:
        return self.write(name, [" ".join(self.changed(source)) for source in self.sources])

    def write_m2(self, name: str) -> Path:
        lines = []
        for source in self.sources:
            lines.append("S " + " ".join(source))
            for annotator in self.random.sample(range(4), self.random.randint(0, 3)):
                lines += [f"A {edit}|||REQUIRED|||-NONE-|||{annotator}" for edit in self.edits(source)]
            lines.append("")
        return self.write(name, lines)

    def write_labels(self, name: str) -> Path:
        lines = []
        for source in self.sources:
            lines += [f"{word}\t{self.random.choice(['c', 'c', 'i', 'i', 'NA'])}" for word in source] + [""]
        return self.write(name, lines)


def check_m2(case: Case) -> Results:
    gold, hypothesis = case.write_m2("gold.m2"), case.write_changed("hypothesis.txt")
    flags = ["--beta", str(case.beta), "--max_unchanged_words", str(case.random.choice([0, 1, 2, 2, 2, 3]))]
    flags += ["--ignore_whitespace_casing"] * case.chance(0.3)
    output = output_of(case.args.python2, case.args.m2scorer, "-v", *flags, hypothesis, gold)
    tp, proposed, wanted = (
        int(re.findall(rf"^{name} EDITS *: (\d+)", output, re.MULTILINE)[-1])
        for name in ("CORRECT", "PROPOSED", "GOLD")
    )
    our_flags = [flag.replace("_", "-") for flag in flags]
    report = ours(case.args, "--metric", "m2", "--gold", gold, *our_flags, hypothesis)
    return counts_of(report), (tp, proposed - tp, wanted - tp)


def check_errant(case: Case) -> Results:
    gold, hypothesis = case.write_m2("gold.m2"), case.write_m2("hypothesis.m2")
    mode = case.random.choice(["cs", "cse", "ds", "dt"])
    sizes = case.random.choice(["all", "all", "single", "multi"])
    tier = case.random.randrange(3)
    ignored = case.random.sample(TYPES, case.random.choice([0, 0, 1, 2]))

    flags = [f"-{mode}", "-b", case.beta, "-cat", tier + 1]
    flags += [f"-{sizes}"] * (sizes != "all") + ["-filt", *ignored] * bool(ignored)
    output = output_of(case.args.errant / "errant_compare", "-hyp", hypothesis, "-ref", gold, *flags)
    rows = re.findall(r"^([A-Z:]+) +(\d+) +(\d+) +(\d+) ", output, re.MULTILINE)

    flags = ["--match", mode, "--edits", sizes, "--beta", case.beta]
    flags += ["--tier", ["operation", "main", "full"][tier], *(f"--ignore-type={name}" for name in ignored)]
    report = ours(case.args, "--metric", "errant", "--gold", gold, *flags, hypothesis)
    return (
        (counts_of(report), [(name, *counts_of(row)) for name, row in report["types"].items()]),
        (total_row(output), [(name, *map(int, counts)) for name, *counts in rows]),
    )


def check_gleu(case: Case) -> Results:
    source = case.write("source.txt", [" ".join(words) for words in case.sources])
    references = [case.write_changed(f"reference{n}.txt") for n in range(case.random.randint(1, 5))]
    hypothesis = case.write_changed("hypothesis.txt")
    output = output_of(
        case.args.python2, case.args.gleu, "-s", source, "-r", *references, "--hyp", hypothesis
    )
    golds = [f"--gold={path}" for path in references]
    report = ours(case.args, "--metric", "gleu", "--source", source, *golds, hypothesis)
    keys = ["gleu", "deviation"] if len(references) > 1 else ["gleu"]
    return [f"{report[key]:.6f}" for key in keys], re.findall(r"\d\.\d{6}", output.splitlines()[-1])


def check_ged(case: Case) -> Results:
    gold, hypothesis = case.write_labels("gold.tsv"), case.write_labels("hypothesis.tsv")
    output = output_of(sys.executable, case.args.ged, "-hyp", hypothesis, "-ref", gold)
    return counts_of(ours(case.args, "--metric", "ged", "--gold", gold, hypothesis)), total_row(output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--gleu", type=Path, help="eval/gleu.py of github.com/keisks/jfleg")
    parser.add_argument("--ged", type=Path, help="eval.py of github.com/spraakbanken/multiged-2023")
    parser.add_argument("--cases", type=int, default=100, help="for each scorer")
    parser.add_argument("--sentences", type=int, default=30, help="in each case")
    parser.add_argument("--seed", type=int, default=0, help="of the first case")
    args = parser.parse_args()
    checks: dict[str, Callable[[Case], Results]] = {
        "m2scorer": check_m2,
        "errant": check_errant,
        "gleu": check_gleu,
        "ged": check_ged,
    }
    names = [name for name in checks if getattr(args, name)]
    if not names:
        parser.error("name at least one official scorer")

    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            for seed in range(args.seed, args.seed + args.cases):
                found, expected = checks[name](Case(args, seed, Path(folder)))
                if found != expected:
                    kept = Path(folder).rename(folder + "-differs")
                    sys.exit(
                        f"{name}, seed {seed}: ours {found}, official {expected}; the files are in {kept}"
                    )
            print(f"{name}: {args.cases} cases of {args.sentences} sentences agree")


if __name__ == "__main__":
    main()
