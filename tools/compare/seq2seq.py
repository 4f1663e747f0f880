#!/usr/bin/env python3
"""Compares gectrain's BART or T5 with Hugging Face's: pieces, logits and greedy output.

Needs torch, transformers and h5py.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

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

BATCH = 25


def greedy(model: Any, tokenizer: Any, sentences: list[str]) -> list[str]:
    # None of a summariser's stored extras, such as its ban on repeated trigrams.
    config = model.config
    model.generation_config = transformers.GenerationConfig(
        pad_token_id=config.pad_token_id,
        eos_token_id=config.eos_token_id,
        decoder_start_token_id=config.decoder_start_token_id,
        forced_bos_token_id=0 if config.model_type == "bart" else None,
        suppress_tokens=[i for i in tokenizer.all_special_ids if i > config.eos_token_id],
    )
    outputs: list[str] = []
    for first in range(0, len(sentences), BATCH):
        batch = tokenizer(sentences[first : first + BATCH], return_tensors="pt", padding=True)
        with torch.no_grad():
            ids = model.generate(**batch, max_new_tokens=2 * batch["input_ids"].shape[1] + 10)
        outputs += tokenizer.batch_decode(ids, skip_special_tokens=True, clean_up_tokenization_spaces=False)
    return outputs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("m2", type=Path, help="an M2 file, whose sources are used")
    parser.add_argument("--model", default="facebook/bart-base", help="a folder or a hub name")
    parser.add_argument("--greedy", type=int, default=100, help="sentences to decode")
    args = parser.parse_args()
    sentences = shuffled_sources(args.m2)
    pieces, logits = probe_logits("corrector", args.model, sentences)

    tokenizer = transformers.AutoTokenizer.from_pretrained(args.model)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(args.model).eval()
    pieces, logits = as_transformers_has_them(model, pieces, logits)
    their_pieces = tokenizer(sentences)["input_ids"]
    difference = (logits - copying_logits(model, their_pieces, logits.shape)).abs().max().item()
    verdicts = [
        report_pieces(pieces, their_pieces),
        report(f"largest difference in the logits of {len(logits)} pieces", difference, 1e-3),
    ]
    if args.greedy:
        # Where the tokeniser loses a character, only gectrain keeps it.
        readable = [
            s for s, ids in zip(sentences, their_pieces, strict=True) if tokenizer.unk_token_id not in ids
        ]
        sample = sorted(readable[: args.greedy], key=len)
        flags = ["--tokenized", "--beam", "1", "--lambda", "plain", "--exact", "--format", "nbest"]
        ours = [
            json.loads(line)["hypotheses"][0]
            for line in run_gectrain("correct", args.model, *flags, lines=sample)
        ]
        theirs = greedy(model, tokenizer, sample)
        # correct withholds an output that loops or loses text, and then gives no score.
        pairs = [(a["text"], b) for a, b in zip(ours, theirs, strict=True) if a["score"] is not None]
        differing = [(a, b) for a, b in pairs if "".join(a.split()) != "".join(b.split())]
        verdicts.append(report("outputs that correct withholds", len(sample) - len(pairs), len(sample) // 20))
        for a, b in differing:
            print(f"ours:   {a}\ntheirs: {b}")
        n_changed = sum(a.split() != b.split() for a, b in zip(sample, theirs, strict=True))
        what = f"greedy outputs of {len(pairs)} that differ ({n_changed} of {len(sample)} are not copies)"
        verdicts.append(report(what, len(differing), 0))
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
