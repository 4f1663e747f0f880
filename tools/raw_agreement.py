#!/usr/bin/env python3
"""Scores a model on the W&I+LOCNESS dev essays, pre-tokenised and in each format of document, against the
same gold. Fails if any is more than a point of F0.5 away from plain text.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from essay_markup import FORMATS, Format, set_essays

BANDS = (0.0, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9, 1.01)


@dataclass
class Edit:
    start: int
    end: int
    replacement: str
    type: str
    confidence: float


@dataclass
class Sentence:
    block: str

    @property
    def source(self) -> str:
        return self.block.split("\n")[0][2:]

    @property
    def size(self) -> int:
        return len(self.source.replace(" ", ""))

    def has(self, edit: Edit) -> bool:
        start = len(self.source[: edit.start].split())
        span = f"A {start} {start + len(self.source[edit.start : edit.end].split())}"
        rows = [line.split("|||") for line in self.block.split("\n")[1:]]
        return any(row[0] == span and row[1] != "UNK" and row[2] == edit.replacement.strip() for row in rows)


@dataclass
class Program:
    path: str
    model: str
    flags: list[str]

    def run(self, arguments: list[str], lines: list[str]) -> list[str]:
        text = "".join(line + "\n" for line in lines)
        done = subprocess.run(
            [self.path, *arguments], input=text.encode(), stdout=subprocess.PIPE, check=True
        )
        return done.stdout.decode().split("\n")[:-1]

    def edits(self, lines: list[str], *flags: str) -> list[list[Edit]]:
        records = self.run(["correct", self.model, "--format", "jsonl", *self.flags, *flags], lines)
        return [[Edit(**edit) for edit in json.loads(record)["edits"]] for record in records]

    def tokenised(self, lines: list[str]) -> list[str]:
        blocks = self.run(["correct", self.model, "--format", "m2", "--keep-pattern", "(?s).+"], lines)
        return [line[2:] for line in blocks if line.startswith("S")]

    def score(self, name: str, gold: list[Sentence], lines: list[str]) -> float:
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".m2") as file:
            file.write("".join(sentence.block + "\n\n" for sentence in gold))
            file.flush()
            output = self.run(["score", "--metric", "errant", "--gold", file.name, "--json", "-"], lines)
        counts = json.loads("".join(output))
        precision, recall, f = (100 * float(counts[key]) for key in ("precision", "recall", "f"))
        print(
            f"| {name} | {counts['tp']} | {counts['fp']} | {precision:.2f} | {recall:.2f} | {f:.2f} |",
            flush=True,
        )
        return f


def read_essays(program: Program, folder: Path, step: int) -> tuple[list[str], list[Sentence]]:
    """The essays' lines, and the gold's sentences that spell them. Shows how alike the two are cut."""
    blocks = (folder / "m2/ABCN.dev.gold.bea19.m2").read_text(encoding="utf-8").strip().split("\n\n")
    sentences = [Sentence(block) for block in blocks]
    letters = "".join(sentence.source for sentence in sentences).replace(" ", "")
    starts, offset = {}, 0
    for index, sentence in enumerate(sentences):
        starts[offset] = index
        offset += sentence.size
    starts[offset] = len(sentences)

    files = sorted(folder.glob("json/*.dev.json"))
    if not files:
        raise SystemExit(f"no essays in {folder / 'json'}; unpack that folder of the official archive there")
    essays = [json.loads(line)["text"] for file in files for line in file.read_bytes().splitlines()][::step]
    gold, n_tokens, n_agreed = [], 0, 0
    for tokens in program.tokenised([" ".join(essay.split()) for essay in essays]):
        first = letters.index(spelt := tokens.replace(" ", ""))
        own = sentences[starts[first] : starts[first + len(spelt)]]
        theirs = token_spans(" ".join(sentence.source for sentence in own))
        n_tokens += len(theirs)
        n_agreed += len(theirs & token_spans(tokens))
        gold += own
    print(f"{len(essays)} essays, {len(gold)} sentences; {n_agreed} of {n_tokens} gold tokens are cut alike")
    return [line for essay in essays for line in (*essay.split("\n"), "")], gold


def token_spans(line: str) -> set[tuple[int, int]]:
    ends = [0]
    for token in line.split():
        ends.append(ends[-1] + len(token))
    return set(pairwise(ends))


def applied(line: str, edits: list[Edit]) -> str:
    for edit in reversed(edits):
        line = line[: edit.start] + edit.replacement + line[edit.end :]
    return line


def correct_document(
    program: Program, paragraphs: list[str], form: Format, gold: list[Sentence]
) -> list[str]:
    """Corrects the essays as one document, and gives the tokens of its prose for each gold sentence."""
    pieces = set_essays(paragraphs, form)
    lines = "".join(written for written, _ in pieces).split("\n")[:-1]
    sources = [plain if i == 0 else "" for written, plain in pieces for i in range(len(written))]
    cells, offset = list(sources), 0  # for each character of the document, the prose that stands for it
    for line, edits in zip(lines, program.edits(lines, "--markup", form.markup), strict=True):
        for edit in reversed(edits):
            start, end, text = offset + edit.start, offset + edit.end, form.unescape(edit.replacement)
            cells[start:end] = [""] * (end - start)
            if start == end and not text.endswith(" "):  # it belongs to the sentence before it
                last = next(i for i in range(start - 1, -1, -1) if sources[i])
                if sources[last].strip():
                    cells[last] += text
                    continue
            cells[start] = text + cells[start]
        offset += len(line) + 1
    rest, corrected = zip(sources, cells, strict=True), []
    for sentence in gold:
        text, n_left = "", sentence.size
        while n_left:
            source, cell = next(rest)
            text += cell
            n_left -= len(source.strip())
        corrected.append(" ".join(text.split()))
    return program.tokenised(corrected)


def show_confidence(program: Program, gold: list[Sentence], edits: list[list[Edit]]) -> None:
    judged = [
        (edit.confidence, sentence.has(edit))
        for sentence, own in zip(gold, edits, strict=True)
        for edit in own
    ]
    print("\n| confidence | edits | precision |\n|---|---|---|")
    for low, high in pairwise(BANDS):
        band = [is_right for confidence, is_right in judged if low <= confidence < high]
        print(f"| {low} to {min(high, 1)} | {len(band)} | {100 * sum(band) / max(len(band), 1):.1f} |")
    print("\n| floor | TP | FP | P | R | F0.5 |\n|---|---|---|---|---|---|")
    for floor in BANDS[:-1]:
        kept = [[edit for edit in own if edit.confidence >= floor] for own in edits]
        program.score(str(floor), gold, [applied(s.source, own) for s, own in zip(gold, kept, strict=True)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to gectrain correct.")
    parser.add_argument("model")
    parser.add_argument("--step", type=int, default=1, help="take every STEP-th essay")
    parser.add_argument("--confidence", action="store_true", help="also show precision by confidence")
    parser.add_argument(
        "--differences", type=Path, metavar="FILE", help="list the sentences that differ there"
    )
    options, flags = parser.parse_known_args()
    program = Program(os.environ.get("GECTRAIN", "build/gectrain"), options.model, flags)
    lines, gold = read_essays(
        program, Path(os.environ.get("GECTRAIN_DATA", "data")) / "wi+locness", options.step
    )

    sources = [sentence.source for sentence in gold]
    edits = program.edits(sources, "--tokenized")
    outputs = {"pre-tokenised": [applied(s.source, own) for s, own in zip(gold, edits, strict=True)]}
    outputs |= {name: correct_document(program, lines, form, gold) for name, form in FORMATS.items()}
    print("\n| input | TP | FP | P | R | F0.5 |\n|---|---|---|---|---|---|")
    scores = [program.score(name, gold, output) for name, output in outputs.items()]
    if options.confidence:
        show_confidence(program, gold, program.edits(sources, "--tokenized", "--min-confidence", "0"))
    if options.differences:
        rows = zip((sentence.source for sentence in gold), *outputs.values(), strict=True)
        text = "".join("\n".join(row) + "\n\n" for row in rows if len(set(row[1:])) > 1)
        options.differences.write_text(text, encoding="utf-8")
    sys.exit(any(abs(score - scores[1]) > 1 for score in scores))


if __name__ == "__main__":
    main()
