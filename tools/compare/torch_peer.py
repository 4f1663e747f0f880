#!/usr/bin/env python3
"""The PyTorch baseline that gectrain's speed is measured against.

It runs the papers' models on random weights and tokens, in batches cut from real sentence
lengths (as lengths.py writes them), and prints one
JSON line per measurement. It uses what a careful PyTorch user would: SDPA attention, fused
Adam, and bf16 autocast on a GPU or with `--precision bf16`.
`--mode graph` adds torch.compile and CUDA graphs on one fixed, unpadded shape, which is
PyTorch's best case.

    torch_peer.py train --arch big --fuse --lengths FILE [--mode eager|graph]
    torch_peer.py ged --lengths FILE
    torch_peer.py decode --arch big --batch 64 --lengths FILE
"""

import argparse
import json
import random
import time
from collections.abc import Callable
from pathlib import Path

import torch
import torch.nn.functional as F
import transformers
from torch import Tensor, nn

ARCHS = {"small": (256, 4, 1024, 3), "base": (512, 8, 2048, 6), "big": (1024, 16, 4096, 6)}
BERT_WIDTH, BERT_VOCAB, PAD, DROPOUT = 768, 28996, 0, 0.3
GPU = torch.cuda.is_available()
DEVICE = "cuda" if GPU else "cpu"


class Attention(nn.Module):
    def __init__(self, width: int, heads: int, memory_width: int) -> None:
        super().__init__()
        self.heads = heads
        self.q, self.out = nn.Linear(width, width), nn.Linear(width, width)
        self.kv = nn.Linear(memory_width, 2 * width)

    def forward(self, x: Tensor, memory: Tensor, mask: Tensor | None) -> Tensor:
        """No mask means causal."""
        parts = (self.q(x), *self.kv(memory).chunk(2, -1))
        q, k, v = (t.unflatten(-1, (self.heads, -1)).transpose(1, 2) for t in parts)
        y = F.scaled_dot_product_attention(q, k, v, mask, is_causal=mask is None)
        return self.out(y.transpose(1, 2).flatten(2))


class Layer(nn.Module):
    def __init__(self, width: int, heads: int, ffn: int, decoder: bool, fuse: bool) -> None:
        super().__init__()
        self.causal = Attention(width, heads, width) if decoder else None
        self.attend = Attention(width, heads, width)
        self.bert = Attention(width, heads, BERT_WIDTH) if fuse else None
        self.ffn = nn.Sequential(nn.Linear(width, ffn), nn.ReLU(), nn.Linear(ffn, width))
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(2 + decoder))

    def forward(self, x: Tensor, memory: Tensor, mask: Tensor, bert: Tensor, bert_mask: Tensor) -> Tensor:
        if self.causal:
            x = self.norms[2](x + F.dropout(self.causal(x, x, None), DROPOUT))
        y = F.dropout(self.attend(x, memory, mask), DROPOUT)
        if self.bert:  # drop-net as the authors run it: both branches, one of them weighted 0
            pick = torch.rand((), device=x.device) < 0.5
            y = torch.where(pick, y, F.dropout(self.bert(x, bert, bert_mask), DROPOUT))
        x = self.norms[0](x + y)
        return self.norms[1](x + F.dropout(self.ffn(x), DROPOUT))


class Corrector(nn.Module):
    def __init__(self, arch: str, vocab: int, fuse: bool, in_bf16: bool) -> None:
        super().__init__()
        width, heads, ffn, depth = ARCHS[arch]
        self.embed = nn.Embedding(vocab, width)
        nn.init.normal_(self.embed.weight, std=width**-0.5)
        self.register_buffer("positions", torch.randn(512, width))
        self.encoder = nn.ModuleList(Layer(width, heads, ffn, False, fuse) for _ in range(depth))
        self.decoder = nn.ModuleList(Layer(width, heads, ffn, True, fuse) for _ in range(depth))
        config = transformers.BertConfig(vocab_size=BERT_VOCAB)
        self.bert = transformers.BertModel(config, add_pooling_layer=False) if fuse else None
        if self.bert:
            self.bert.eval().requires_grad_(False).to(torch.bfloat16 if in_bf16 else torch.float32)

    def embedded(self, ids: Tensor) -> Tensor:
        scale = self.embed.embedding_dim**0.5
        return F.dropout(self.embed(ids) * scale + self.positions[: ids.shape[1]], DROPOUT)

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        mask = (source != PAD)[:, None, None]
        pieces = F.pad(source, (1, 0), value=101)
        bert_mask = (pieces != PAD)[:, None, None]
        bert = self.bert(pieces, attention_mask=bert_mask).last_hidden_state if self.bert else None
        x = self.embedded(source)
        for layer in self.encoder:
            x = layer(x, x, mask, bert, bert_mask)
        y = self.embedded(target.roll(1, 1))
        for layer in self.decoder:
            y = layer(y, x, mask, bert, bert_mask)
        logits = F.linear(y, self.embed.weight).flatten(0, 1)
        return F.cross_entropy(logits, target.flatten(), ignore_index=PAD, label_smoothing=0.1)


def read_lengths(path: Path) -> list[tuple[int, int]]:
    rows = path.read_text().splitlines()
    return [(int(a), int(b)) for a, b in map(str.split, rows)]


def padded(lengths: list[int], vocab: int) -> Tensor:
    ids = torch.randint(4, vocab, (len(lengths), max(lengths)))
    return (ids * (torch.arange(max(lengths)) < torch.tensor(lengths)[:, None])).to(DEVICE)


def token_batches(lengths: list[tuple[int, int]], max_tokens: int) -> list[list[tuple[int, int]]]:
    """Length-sorted batches of at most max_tokens padded tokens, in shuffled order."""
    batches: list[list[tuple[int, int]]] = [[]]
    for pair in sorted(lengths, key=lambda p: (max(p), p)):
        if max(pair) * (len(batches[-1]) + 1) > max_tokens:
            batches.append([])
        batches[-1].append(pair)
    random.shuffle(batches)
    return batches


def seconds(step: Callable, batches: list, warm_up: list) -> float:
    def run(some: list) -> float:
        for batch in some:
            step(batch)
        if GPU:
            torch.cuda.synchronize()
        return time.perf_counter()

    start = run(warm_up)
    return run(batches) - start


def trainer(model: nn.Module, loss: Callable, clip: float, in_bf16: bool) -> Callable:
    weights = [p for p in model.parameters() if p.requires_grad]
    adam = torch.optim.Adam(weights, 3e-5, (0.9, 0.98), fused=True, capturable=GPU)

    def step(batch: tuple) -> None:
        adam.zero_grad()
        with torch.autocast(DEVICE, torch.bfloat16, enabled=in_bf16, cache_enabled=False):
            value = loss(*batch)
        value.backward()
        nn.utils.clip_grad_norm_(weights, clip)
        adam.step()

    return step


def as_graph(step: Callable, batch: tuple) -> Callable:
    side = torch.cuda.Stream()
    with torch.cuda.stream(side):
        for _ in range(3):
            step(batch)
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=side):
        step(batch)
    return lambda _: graph.replay()


def train(args: argparse.Namespace) -> dict:
    model = Corrector(args.arch, args.vocab, args.fuse, args.in_bf16).to(DEVICE)
    shapes = token_batches(read_lengths(args.lengths), args.max_tokens)[: args.steps]
    if args.mode == "graph":
        shapes = [[(24, 24)] * (args.max_tokens // 24)] * args.steps
    batches = [tuple(padded(list(side), args.vocab) for side in zip(*shape, strict=True)) for shape in shapes]
    if args.mode == "graph":
        step = as_graph(trainer(model, torch.compile(model), 0.1, args.in_bf16), batches[0])
    else:
        step = trainer(model, model, 0.1, args.in_bf16)
    took = seconds(step, batches, batches if GPU else batches[:1])
    tokens = sum(target for shape in shapes for _, target in shape)
    return {"target_tokens_per_s": round(tokens / took), "ms_per_step": round(1e3 * took / len(shapes), 2)}


def ged(args: argparse.Namespace) -> dict:
    config = transformers.BertConfig(vocab_size=BERT_VOCAB)
    model = transformers.BertForTokenClassification(config).to(DEVICE).train()

    def loss(ids: Tensor) -> Tensor:
        labels = torch.where(ids == PAD, -100, ids % 2)
        return model(ids, attention_mask=(ids != PAD)[:, None, None], labels=labels).loss

    pool = [min(source + 1, 128) for source, _ in read_lengths(args.lengths)]
    shapes = [random.sample(pool, 32) for _ in range(args.steps)]
    batches = [(padded(shape, BERT_VOCAB),) for shape in shapes]
    took = seconds(trainer(model, loss, 1.0, args.in_bf16), batches, batches if GPU else batches[:1])
    return {
        "tokens_per_s": round(sum(map(sum, shapes)) / took),
        "ms_per_step": round(1e3 * took / len(shapes), 2),
    }


def decode(args: argparse.Namespace) -> dict:
    """Beam 5, each batch forced to its longest source's length, as a corrector's output would be."""
    width, heads, ffn, depth = ARCHS[args.arch]
    sizes = {"layers": depth, "attention_heads": heads, "ffn_dim": ffn}
    sides = {f"{side}_{key}": size for side in ("encoder", "decoder") for key, size in sizes.items()}
    config = transformers.BartConfig(
        vocab_size=args.vocab, d_model=width, activation_function="relu", **sides
    )
    model = transformers.BartForConditionalGeneration(config).eval()
    model.to(DEVICE, torch.bfloat16 if GPU else torch.float32)
    lengths = sorted(source for source, _ in random.sample(read_lengths(args.lengths), args.sentences))
    batches = [padded(lengths[i : i + args.batch], args.vocab) for i in range(0, len(lengths), args.batch)]

    def step(ids: Tensor) -> None:
        steps = ids.shape[1]
        model.generate(
            ids, attention_mask=ids != PAD, num_beams=5, min_new_tokens=steps, max_new_tokens=steps
        )

    return {
        "sentences_per_s": round(len(lengths) / seconds(step, batches, batches if GPU else batches[:1]), 2)
    }


def ceilings(_: argparse.Namespace) -> dict:
    """The card's rates of products and of copies. Zeros would multiply faster than real data."""
    a, b = torch.randn(2, 8192, 8192, device=DEVICE, dtype=torch.bfloat16)
    x, y = torch.randn(2, 1 << 28, device=DEVICE)
    rounds = [None] * 20
    product, copy = (seconds(work, rounds, rounds) / 20 for work in (lambda _: a @ b, lambda _: y.copy_(x)))
    return {"flops": 2 * 8192**3 / product, "bytes": 2 * x.nbytes / copy}


def main() -> None:
    jobs = {"train": train, "ged": ged, "decode": decode, "ceilings": ceilings}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--lengths", type=Path, required=True)
    parser.add_argument("--arch", choices=ARCHS, default="big")
    parser.add_argument("--fuse", action="store_true")
    parser.add_argument("--mode", choices=("eager", "graph"), default="eager")
    parser.add_argument("--precision", choices=("fp32", "bf16"), default="bf16" if GPU else "fp32")
    parser.add_argument("--vocab", type=int, default=8000)
    parser.add_argument("--max-tokens", type=int, default=4096)
    parser.add_argument("--steps", type=int, default=60 if GPU else 3)
    parser.add_argument("--batch", type=int, default=64)
    parser.add_argument("--sentences", type=int, default=1000 if GPU else 128)
    args = parser.parse_args()
    args.in_bf16 = args.precision == "bf16"
    random.seed(1)
    torch.manual_seed(1)
    transformers.logging.set_verbosity_error()
    if GPU:  # cuDNN's attention plans anew for every shape, which variable batches would pay for
        torch.backends.cuda.enable_cudnn_sdp(False)
    host = torch.cuda.get_device_name() if GPU else f"cpu x{torch.get_num_threads()}"
    figures = {**jobs[args.job](args), **vars(args), "host": host, "torch": torch.__version__}
    print(json.dumps(figures, default=str), flush=True)


if __name__ == "__main__":
    main()
