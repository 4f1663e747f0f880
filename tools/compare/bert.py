#!/usr/bin/env python3
"""Compares gectrain's BERT, RoBERTa or XLM-R with Hugging Face's: all pieces, and the states of a sample.

Needs torch, transformers and h5py.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import h5py
import huggingface_hub
import torch
import transformers
from probe import read_json, report, run_probe, shuffled_sources


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("m2", type=Path, help="an M2 file, whose sources are used")
    parser.add_argument("--model", default="google-bert/bert-base-cased", help="a folder or a hub name")
    args = parser.parse_args()
    files = ["config.json", "tokenizer*.json", "vocab.*", "merges.txt", "*.bpe.model", "model.safetensors"]
    folder = (
        args.model
        if Path(args.model).is_dir()
        else huggingface_hub.snapshot_download(args.model, allow_patterns=files)
    )
    sentences = shuffled_sources(args.m2)

    with tempfile.TemporaryDirectory() as scratch:
        text, out = Path(scratch, "sentences.txt"), Path(scratch, "out.h5")
        text.write_text("\n".join(sentences) + "\n", "utf-8")
        run_probe("bert", folder, text, out)
        with h5py.File(out) as file:
            pieces = read_json(file, "pieces")
            states, logits = torch.from_numpy(file["states"][()]), torch.from_numpy(file["logits"][()])

    model = transformers.AutoModelForMaskedLM.from_pretrained(folder).eval()
    is_roberta = model.config.model_type.endswith("roberta")
    spaced = [" " + sentence for sentence in sentences] if model.config.model_type == "roberta" else sentences
    their_pieces = transformers.AutoTokenizer.from_pretrained(folder)(spaced, truncation=True)["input_ids"]
    their_states: list[torch.Tensor] = []
    with torch.no_grad():
        while sum(map(len, their_states)) < len(states):
            ids = torch.tensor([their_pieces[len(their_states)]])
            their_states.append(model.base_model(ids).last_hidden_state[0])
        their_logits = (model.lm_head if is_roberta else model.cls)(their_states[0][: len(logits)])

    n_different = sum(ours != theirs for ours, theirs in zip(pieces, their_pieces, strict=True))
    state_difference = (states - torch.cat(their_states)).abs().max().item()
    verdicts = [
        report(f"sentences of {len(sentences)} whose pieces differ", n_different, 0),
        report(f"largest difference in the states of {len(their_states)} sentences", state_difference, 1e-4),
        report("largest difference in MLM logits", (logits - their_logits).abs().max().item(), 1e-3),
    ]
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
