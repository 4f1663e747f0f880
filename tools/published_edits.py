#!/usr/bin/env python3
"""Turns a system's tokenised output into edits that quote no sentence of the corpus, and back.

A row is the sentence's number from 0, the first token, the end token, and the replacement.
"""

import argparse
from difflib import SequenceMatcher
from pathlib import Path


def lines_of(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def print_edits(sources: list[list[str]], outputs: list[str]) -> None:
    for number, (source, output) in enumerate(zip(sources, outputs, strict=True)):
        words = output.split()
        for kind, start, end, first, last in SequenceMatcher(
            None, source, words, autojunk=False
        ).get_opcodes():
            if kind != "equal":
                print(number, start, end, " ".join(words[first:last]), sep="\t")


def print_output(sources: list[list[str]], rows: list[str]) -> None:
    for row in reversed(rows):
        number, start, end, replacement = row.split("\t")
        sources[int(number)][int(start) : int(end)] = replacement.split()
    for words in sources:
        print(" ".join(words))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["extract", "apply"])
    parser.add_argument("gold", type=Path, help="the test set's M2 file")
    parser.add_argument("file", type=Path, help="the output to extract from, or the edits to apply")
    options = parser.parse_args()
    sources = [line.split()[1:] for line in lines_of(options.gold) if line.startswith("S ")]
    (print_edits if options.action == "extract" else print_output)(sources, lines_of(options.file))


if __name__ == "__main__":
    main()
