#!/usr/bin/env python3
"""Compares BERT-fuse training with an independent PyTorch version: losses, gradients and final weights.

Both start from the same untrained model, without dropout. PyTorch computes in float64, on padded
batches, with its own attention, loss, clipping and autograd. Needs torch, transformers and h5py.
"""

import argparse
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import h5py
import torch
import torch.nn.functional as F
from probe import ROOT, read_json, read_tensors, report, run_probe
from torch import Tensor

PAD, END = 1, 2


class Model:
    """The formulas of the papers, over gectrain's named weights."""

    def __init__(self, file: h5py.File) -> None:
        self.shape = read_json(file, "corrector")["architecture"]
        self.bert_shape = read_json(file, "bert/config")
        self.weights = {name: values.double() for name, values in read_tensors(file["weights"]).items()}
        self.trained = {
            name: w.requires_grad_() for name, w in self.weights.items() if not name.startswith("bert.")
        }

    def linear(self, name: str, x: Tensor) -> Tensor:
        return F.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"][0])

    def norm(self, name: str, x: Tensor, epsilon: float = 1e-5) -> Tensor:
        return F.layer_norm(
            x, x.shape[-1:], self.weights[f"{name}.gain"][0], self.weights[f"{name}.bias"][0], epsilon
        )

    def attend(self, name: str, x: Tensor, memory: Tensor | None, visible: Tensor, heads: int) -> Tensor:
        if memory is None:
            parts = self.linear(f"{name}.query_key_value", x).chunk(3, -1)
        else:
            parts = (self.linear(f"{name}.query", x), *self.linear(f"{name}.key_value", memory).chunk(2, -1))
        q, k, v = (part.unflatten(-1, (heads, -1)).transpose(1, 2) for part in parts)
        mixed = F.scaled_dot_product_attention(q, k, v, visible)
        return self.linear(f"{name}.out", mixed.transpose(1, 2).flatten(2))

    def bert(self, ids: Tensor, visible: Tensor) -> Tensor:
        pieces, places, types = (
            self.weights[f"bert.embedding.{name}"] for name in ("pieces", "places", "types")
        )
        epsilon, heads = self.bert_shape["layer_norm_eps"], self.bert_shape["num_attention_heads"]
        x = self.norm("bert.embedding.norm", pieces[ids] + places[: ids.shape[1]] + types[0], epsilon)
        for n in range(self.bert_shape["num_hidden_layers"]):
            x = self.norm(
                f"bert.{n}.self_norm", x + self.attend(f"bert.{n}.self", x, None, visible, heads), epsilon
            )
            fed = self.linear(f"bert.{n}.down", F.gelu(self.linear(f"bert.{n}.up", x)))
            x = self.norm(f"bert.{n}.ffn_norm", x + fed, epsilon)
        return x

    def table(self, side: str) -> Tensor:
        return self.weights.get(f"embedding.{side}", self.weights["embedding.target"])

    def embed(self, side: str, ids: Tensor) -> Tensor:
        width = self.shape["width"]
        frequencies = 10000 ** -(torch.arange(width // 2).double() / (width // 2 - 1))
        angles = (torch.arange(ids.shape[1]) + 2)[:, None] * frequencies
        return math.sqrt(width) * self.table(side)[ids] + torch.cat([angles.sin(), angles.cos()], -1)

    def feed_forward(self, layer: str, x: Tensor) -> Tensor:
        return self.norm(
            f"{layer}.ffn_norm", x + self.linear(f"{layer}.down", self.linear(f"{layer}.up", x).relu())
        )

    def loss(self, batch: list[list[list[int]]]) -> Tensor:
        sources, targets, pieces = zip(*batch, strict=True)
        (source, in_source), (target, _), (bert_ids, in_bert) = map(padded, (sources, targets, pieces))
        heads, bert = self.shape["heads"], self.bert(bert_ids, in_bert)
        x = self.embed("source", source)
        for layer in (f"encoder.{n}" for n in range(self.shape["encoder_layers"])):
            own = self.attend(f"{layer}.self", x, None, in_source, heads)
            fused = self.attend(f"{layer}.bert", x, bert, in_bert, heads)
            x = self.feed_forward(layer, self.norm(f"{layer}.self_norm", x + own / 2 + fused / 2))
        y = self.embed("target", F.pad(target[:, :-1], (1, 0), value=END))
        earlier = torch.ones(y.shape[1], y.shape[1], dtype=torch.bool).tril()
        for layer in (f"decoder.{n}" for n in range(self.shape["decoder_layers"])):
            y = self.norm(f"{layer}.self_norm", y + self.attend(f"{layer}.self", y, None, earlier, heads))
            own = self.attend(f"{layer}.cross", y, x, in_source, heads)
            fused = self.attend(f"{layer}.bert", y, bert, in_bert, heads)
            y = self.feed_forward(layer, self.norm(f"{layer}.cross_norm", y + own / 2 + fused / 2))
        logits = F.linear(y, self.table("output")).flatten(0, 1)
        return F.cross_entropy(logits, target.flatten(), ignore_index=PAD, label_smoothing=0.1)


def padded(sentences: tuple[list[int], ...]) -> tuple[Tensor, Tensor]:
    longest = max(map(len, sentences))
    ids = torch.tensor([sentence + [PAD] * (longest - len(sentence)) for sentence in sentences])
    visible = torch.arange(longest) < torch.tensor([len(sentence) for sentence in sentences])[:, None]
    return ids, visible[:, None, None]


def train(model: Model, run: dict[str, Any]) -> tuple[list[float], dict[str, Tensor]]:
    """Returns each update's loss, and the first one's gradients."""
    adam = torch.optim.AdamW(
        model.trained.values(), run["lr"], (run["beta1"], run["beta2"]), weight_decay=run["weight_decay"]
    )
    losses: list[float] = []
    gradients: dict[str, Tensor] = {}
    for number in range(1, len(run["losses"]) + 1):
        adam.zero_grad()
        loss = model.loss(run["batch"])
        loss.backward()
        losses.append(loss.item())
        gradients = gradients or {name: w.grad.clone() for name, w in model.trained.items()}
        torch.nn.utils.clip_grad_norm_(model.trained.values(), run["clip_norm"])
        # fairseq adds epsilon before the bias correction, and PyTorch after it.
        adam.param_groups[0]["eps"] = 1e-8 / math.sqrt(1 - run["beta2"] ** number)
        adam.step()
    return losses, gradients


def compare(scratch: Path, overrides: list[str]) -> bool:
    model_path, pairs, out = scratch / "model.h5", scratch / "pairs.tsv", scratch / "out.h5"
    untrained = [f"{stage}.enabled=false" for stage in ("mlm", "ged", "sweep", "eval")] + [
        "train.max_updates=0"
    ]
    command = [
        "build/gectrain",
        "configs/quickstart.ini",
        f"run.dir={scratch}",
        "data.max_dev_sentences=1",
        *untrained,
        *overrides,
    ]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    pairs.write_text("".join((ROOT / "sample/train.tsv").read_text().splitlines(keepends=True)[:24]))
    run_probe("train", model_path, pairs, out)
    with h5py.File(model_path) as start, h5py.File(out) as end:
        model, run = Model(start), read_json(end, "run")
        our_gradients, our_weights = read_tensors(end["gradients"]), read_tensors(end["weights"])

    first = {name: w.detach().clone() for name, w in model.trained.items()}
    losses, gradients = train(model, run)
    n_targets = sum(len(target) for _, target, _ in run["batch"])
    loss_error = max(abs(ours - theirs) for ours, theirs in zip(run["losses"], losses, strict=True))
    gradient_error = max(
        ((our_gradients[name] / n_targets - g).norm() / g.norm()).item() for name, g in gradients.items()
    )
    weight_error = max(
        ((our_weights[name] - w).norm() / (w - first[name]).norm()).item()
        for name, w in model.trained.items()
    )
    print(f"{' '.join(overrides)}: the loss goes from {losses[0]:.4f} to {losses[-1]:.4f}")
    return all(
        [
            report("largest difference in a loss", loss_error, 1e-4),
            report("worst tensor's gradient, relative error", gradient_error, 1e-4),
            report("worst tensor's final weights, error relative to their change", weight_error, 1e-2),
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("overrides", nargs="*", help="for configs/quickstart.ini, such as bert.model=FOLDER")
    overrides = parser.parse_args().overrides
    verdicts = []
    for tie in ("none", "decoder", "all"):
        with tempfile.TemporaryDirectory() as scratch:
            verdicts.append(compare(Path(scratch), [f"model.tie={tie}", *overrides]))
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
