#!/usr/bin/env python3
"""Compares a tagger with gotutiyan's GECToR, both ways: ours exported to it, and what it saves imported.

Needs torch, transformers and that project's package, gector.
"""

import argparse
import contextlib
import importlib
import io
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import transformers
from probe import report, run_gectrain, shuffled_sources
from safetensors.torch import load_file

OUR_OWN_TAGS = ("$SPELL", "$ENDING_")


def correct_here(model: Path, sentences: list[str]) -> list[str]:
    flags = ["--tokenized", "--lambda", "plain", "--exact", "--edit-all"]
    return run_gectrain("correct", model, *flags, lines=sentences)


def correct_there(gector: Any, model: Any, folder: Path, sentences: list[str]) -> list[str]:
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    verbs = gector.load_verb_dict(folder / "verb-form-vocab.txt")
    model.config.max_length = max(map(len, tokenizer(sentences).input_ids)) + 20
    with contextlib.redirect_stdout(io.StringIO()):
        return list(gector.predict(model, tokenizer, sentences, *verbs, batch_size=16))


def silence_our_own_tags(folder: Path) -> None:
    """GECToR leaves a word alone at a tag that it does not know, and so do we."""
    config = json.loads((folder / "config.json").read_text("utf-8"))
    names = {
        i: "?" + name if name.startswith(OUR_OWN_TAGS) else name for i, name in config["id2label"].items()
    }
    config |= {"id2label": names, "label2id": {name: int(i) for i, name in names.items()}}
    del config["gectrain"]
    (folder / "config.json").write_text(json.dumps(config), "utf-8")


def count_differences(ours: list[str], theirs: list[str]) -> int:
    differing = [(a, b) for a, b in zip(ours, theirs, strict=True) if a != b]
    for a, b in differing:
        print(f"ours:   {a}\ntheirs: {b}")
    return len(differing)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("m2", type=Path, help="an M2 file, whose sources are used")
    parser.add_argument("model", type=Path, help="a tagger's model.h5")
    parser.add_argument("--sentences", type=int, default=200)
    args = parser.parse_args()
    gector = importlib.import_module("gector")
    sentences = shuffled_sources(args.m2)[: args.sentences]
    with tempfile.TemporaryDirectory() as scratch:
        exported, saved = Path(scratch, "exported"), Path(scratch, "saved")
        run_gectrain("convert", args.model, "--to", "hf", "--output", exported)
        whole = count_differences(correct_here(exported, sentences), correct_here(args.model, sentences))
        silence_our_own_tags(exported)
        # Its from_pretrained fails under Transformers 5.
        model = gector.GECToR(gector.GECToRConfig.from_pretrained(exported)).eval()
        model.load_state_dict(load_file(exported / "model.safetensors"))
        theirs = correct_there(gector, model, exported, sentences)
        del model.config.max_length  # which Transformers 5 refuses to save
        model.save_pretrained(saved)
        (saved / "verb-form-vocab.txt").write_bytes((exported / "verb-form-vocab.txt").read_bytes())
        imported = count_differences(correct_here(saved, sentences), theirs)
    n_changed = sum(a != b for a, b in zip(sentences, theirs, strict=True))
    verdicts = [
        report("outputs that the export changes", whole, 0),
        report(
            f"outputs of {len(sentences)} that differ from GECToR's, which changes {n_changed}", imported, 0
        ),
    ]
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
