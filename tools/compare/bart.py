#!/usr/bin/env python3
"""Compares gectrain's BART with Hugging Face's: pieces, logits and greedy output.

Needs torch, transformers and h5py.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

import torch
import transformers
from probe import copying_logits, probe_logits, report, run_gectrain, shuffled_sources

BATCH = 25


def greedy(model: Any, tokenizer: Any, sentences: list[str]) -> list[str]:
    # None of a summariser's stored extras, such as its ban on repeated trigrams.
    model.generation_config = transformers.GenerationConfig(
        bos_token_id=0, pad_token_id=1, eos_token_id=2, decoder_start_token_id=2, forced_bos_token_id=0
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
    model = transformers.BartForConditionalGeneration.from_pretrained(args.model).eval()
    their_pieces = tokenizer(sentences)["input_ids"]
    n_different = sum(ours != theirs for ours, theirs in zip(pieces, their_pieces, strict=True))
    difference = (logits - copying_logits(model, their_pieces, len(logits))).abs().max().item()
    verdicts = [
        report(f"sentences of {len(sentences)} whose pieces differ", n_different, 0),
        report(f"largest difference in the logits of {len(logits)} pieces", difference, 1e-3),
    ]
    if args.greedy:
        sample = sorted(sentences[: args.greedy], key=len)
        flags = ["--tokenized", "--beam", "1", "--lambda", "plain", "--exact", "--format", "nbest"]
        ours = [
            json.loads(line)["hypotheses"][0]
            for line in run_gectrain("correct", args.model, *flags, lines=sample)
        ]
        theirs = greedy(model, tokenizer, sample)
        # correct withholds an output that loops or loses text, and then gives no score.
        pairs = [(a["text"], b) for a, b in zip(ours, theirs, strict=True) if a["score"] is not None]
        differing = [(a, b) for a, b in pairs if a.split() != b.split()]
        verdicts.append(report("outputs that correct withholds", len(sample) - len(pairs), len(sample) // 20))
        for a, b in differing:
            print(f"ours:   {a}\ntheirs: {b}")
        n_changed = sum(a.split() != b.split() for a, b in zip(sample, theirs, strict=True))
        what = f"greedy outputs of {len(pairs)} that differ ({n_changed} of {len(sample)} are not copies)"
        verdicts.append(report(what, len(differing), 0))
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
