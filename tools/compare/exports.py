#!/usr/bin/env python3
"""Exports models, loads the folders in Transformers, and compares pieces and logits.

Needs torch, transformers, sentencepiece and h5py.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import torch
import transformers
from probe import (
    as_transformers_has_them,
    copying_logits,
    probe_logits,
    report,
    report_pieces,
    run_gectrain,
    shuffled_sources,
)


def compare(path: Path, folder: Path, sentences: list[str]) -> list[bool]:
    (name,) = json.loads((folder / "config.json").read_text("utf-8"))["architectures"]
    model, loading = getattr(transformers, name).from_pretrained(folder, output_loading_info=True)
    missing = [key for key in loading["missing_keys"] if not key.startswith("pooler.")]
    their_pieces = transformers.AutoTokenizer.from_pretrained(folder)(sentences)["input_ids"]
    verdicts = [report(f"{path} as {name}: missing tensors", len(missing), 0)]
    if name.startswith(("Bert", "Roberta", "XLMRoberta")):
        _, logits = probe_logits("head", path, sentences)
        with torch.no_grad():
            theirs = model.eval()(torch.tensor(their_pieces[:1]))[0][0]
    else:
        pieces, logits = as_transformers_has_them(model, *probe_logits("corrector", path, sentences))
        verdicts.append(report_pieces(pieces, their_pieces))
        theirs = copying_logits(model.eval(), pieces, logits.shape)
    return [*verdicts, report("largest difference in logits", (logits - theirs).abs().max().item(), 1e-3)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("m2", type=Path, help="an M2 file, whose sources are used")
    parser.add_argument("models", type=Path, nargs="+", help="each a model.h5, ged.h5 or mlm.h5")
    args = parser.parse_args()
    sentences = shuffled_sources(args.m2)
    verdicts: list[bool] = []
    for path in args.models:
        with tempfile.TemporaryDirectory() as folder:
            run_gectrain("convert", path, "--to", "hf", "--output", folder)
            verdicts += compare(path, Path(folder), sentences)
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
