#!/usr/bin/env python3
"""Prints the source and target lengths of the corpora's changed pairs, for the benchmarks.

Lengths count the pieces of a BPE vocabulary that is learnt from those pairs, and the end mark.
It needs the sentencepiece package.
"""

import argparse
import io
from pathlib import Path

import sentencepiece
from speed_process import RunError, run

N_PIECES = 8000  # the papers' vocabulary
MAX_LENGTH = 511  # that `gectrain bench` takes


def changed_pairs(gectrain: Path, corpus: Path) -> list[list[str]]:
    rows = (row.split("\t") for row in run(gectrain, "convert", corpus, "--to", "tsv").out.split("\n"))
    return [row for row in rows if len(row) == 2 and all(row) and row[0] != row[1]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS")
    parser.add_argument(
        "--gectrain", type=Path, default=Path(__file__).resolve().parents[2] / "build/gectrain"
    )
    args = parser.parse_args()
    try:
        pairs = [pair for corpus in args.corpora for pair in changed_pairs(args.gectrain.resolve(), corpus)]
    except RunError as error:
        parser.exit(1, str(error))
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(side for pair in pairs for side in pair),
        model_writer=model,
        model_type="bpe",
        vocab_size=N_PIECES,
        hard_vocab_limit=False,
        minloglevel=2,
    )
    vocab = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    for pair in pairs:
        print(*(min(len(vocab.encode(side)) + 1, MAX_LENGTH) for side in pair), sep="\t")


if __name__ == "__main__":
    main()
