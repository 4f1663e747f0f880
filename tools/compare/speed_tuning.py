"""Transformers' side of speed.py's fine-tuning: makes some updates, and prints their rate and the dev loss.

It has what a careful user would: batches of like length, SDPA, fused AdamW, bf16 autocast where the
processor has it, and the frozen layers of our config.

Usage: speed_tuning.py sample SETTINGS_JSON CORPUS_TSV
       speed_tuning.py train SETTINGS_JSON TRAIN_TSV DEV_TSV
"""

import json
import random
import sys
import time
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
import transformers

Pair = tuple[list[int], list[int]]
IGNORED = -100


def read_pairs(path: str, tokenizer: Any) -> list[Pair]:
    sides = zip(*(line.split("\t") for line in Path(path).read_text().splitlines()), strict=True)
    return list(zip(*(tokenizer(list(side)).input_ids for side in sides), strict=True))


def cut_batches(pairs: list[Pair], max_tokens: int) -> list[list[Pair]]:
    batches: list[list[Pair]] = [[]]
    for pair in sorted(pairs, key=lambda pair: max(map(len, pair))):
        if max(map(len, pair)) * (len(batches[-1]) + 1) > max_tokens:
            batches.append([])
        batches[-1].append(pair)
    return batches


def padded(rows: list[list[int]], filler: int) -> torch.Tensor:
    return torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), True, filler)


def open_model(settings: dict[str, Any]) -> Any:
    name = settings["model"]
    if settings["tags"]:
        model = transformers.AutoModelForTokenClassification.from_pretrained(
            name, num_labels=settings["tags"]
        )
        lowest = [model.base_model.embeddings, *model.base_model.encoder.layer[: settings["frozen_layers"]]]
    else:
        config = transformers.AutoConfig.from_pretrained(name)
        config.attention_dropout = config.activation_dropout = 0  # BART's, which gectrain does without
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name, config=config, dtype=torch.float32)
        encoder = model.get_encoder()
        layers = encoder.block if hasattr(encoder, "block") else encoder.layers
        lowest = [*layers[: settings["frozen_layers"]], model.get_output_embeddings()]
        lowest += [part for part in model.modules() if isinstance(part, torch.nn.Embedding)]
        lowest += [part for name, part in model.named_modules() if name.endswith("layernorm_embedding")]
    for name, part in model.named_modules():
        if name.endswith("DenseReluDense.dropout"):  # and T5's
            part.p = 0
        elif name.endswith(("SelfAttention", "EncDecAttention")):
            part.dropout = 0
    for part in lowest:
        part.requires_grad_(False)
    return model


def summed_loss(model: Any, batch: list[Pair], settings: dict[str, Any]) -> tuple[torch.Tensor, int]:
    """A tagger's labels are stand-ins, which take the time of real ones."""
    pad = model.config.pad_token_id
    source, labels = padded([pair[0] for pair in batch], pad), padded([pair[1] for pair in batch], IGNORED)
    inputs = {"input_ids": source, "attention_mask": source != pad}
    if settings["tags"]:
        labels = torch.where(source == pad, IGNORED, source % settings["tags"])
    else:
        inputs |= {
            "decoder_input_ids": model.prepare_decoder_input_ids_from_labels(labels),
            "use_cache": False,
        }
    with torch.autocast("cpu", torch.bfloat16, enabled=settings["precision"] == "bf16"):
        logits = model(**inputs).logits.flatten(0, 1)
        loss = F.cross_entropy(
            logits, labels.flatten(), reduction="sum", label_smoothing=settings["smoothing"]
        )
    return loss, int((labels != IGNORED).sum())


def sample(settings: dict[str, Any], tokenizer: Any, path: str) -> None:
    """Whole batches of the corpus, so that they need as little padding as in a whole epoch."""
    pairs = read_pairs(path, tokenizer)
    lines = dict(zip(map(id, pairs), Path(path).read_text().splitlines(), strict=True))
    batches = cut_batches(pairs, settings["max_tokens"])
    step = len(batches) // settings["updates"]
    for batch in batches[step // 2 :: step][: settings["updates"]]:
        print(*(lines[id(pair)] for pair in batch), sep="\n")


def tune(settings: dict[str, Any], tokenizer: Any, *paths: str) -> None:
    torch.manual_seed(1)
    train, dev = (cut_batches(read_pairs(path, tokenizer), settings["max_tokens"]) for path in paths)
    random.Random(1).shuffle(train)
    model = open_model(settings).train()
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    adam = torch.optim.AdamW(weights, settings["lr"], fused=True)

    def update(batch: list[Pair]) -> float:
        start = time.perf_counter()
        adam.zero_grad()
        loss, count = summed_loss(model, batch, settings)
        (loss / count).backward()
        torch.nn.utils.clip_grad_norm_(weights, 1)
        adam.step()
        return time.perf_counter() - start

    seconds = [update(batch) for batch in train]
    with torch.no_grad():
        losses, counts = zip(*(summed_loss(model.eval(), batch, settings) for batch in dev), strict=True)
    figures = {"seconds": sum(seconds), "updates": len(train), "dev_loss": float(sum(losses)) / sum(counts)}
    print(json.dumps(figures | {"version": transformers.__version__}))


def main() -> None:
    _, job, settings_json, *paths = sys.argv
    settings = json.loads(settings_json)
    transformers.logging.set_verbosity_error()
    tokenizer = transformers.AutoTokenizer.from_pretrained(settings["model"])
    (sample if job == "sample" else tune)(settings, tokenizer, *paths)


if __name__ == "__main__":
    main()
