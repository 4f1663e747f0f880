"""Runs probe.c, and reads gectrain's HDF5 files."""

import json
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import h5py
import torch

ROOT = Path(__file__).resolve().parents[2]


def run_probe(*arguments: str | Path) -> None:
    subprocess.run(
        ["ninja", "-C", ROOT / "build", "probe", "gectrain"], check=True, stdout=subprocess.DEVNULL
    )
    subprocess.run([ROOT / "build/probe", *arguments], check=True)


def read_json(file: h5py.File, name: str) -> Any:
    return json.loads(file[name][()].tobytes())


def read_tensors(group: h5py.Group) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(entry[()]) for name, entry in group.items()}


def shuffled_sources(m2: Path) -> list[str]:
    sentences = [line[2:] for line in m2.read_text("utf-8").split("\n") if line.startswith("S ")]
    random.Random(1).shuffle(sentences)
    return sentences


def probe_logits(mode: str, model: str | Path, sentences: list[str]) -> tuple[list[list[int]], torch.Tensor]:
    """Each sentence's pieces, if the mode gives them, and the logits."""
    with tempfile.TemporaryDirectory() as scratch:
        text, out = Path(scratch, "sentences.txt"), Path(scratch, "out.h5")
        text.write_text("\n".join(sentences) + "\n", "utf-8")
        run_probe(mode, model, text, out)
        with h5py.File(out) as file:
            return read_json(file, "pieces") if "pieces" in file else [], torch.from_numpy(file["logits"][()])


def as_transformers_has_them(
    model: Any, pieces: list[list[int]], logits: torch.Tensor
) -> tuple[list[list[int]], torch.Tensor]:
    """T5's ids are one less than gectrain's."""
    shift = int(model.config.model_type in ("t5", "mt5"))
    return [[piece - shift for piece in row] for row in pieces], logits[:, shift:]


def copying_logits(model: Any, pieces: list[list[int]], shape: torch.Size) -> torch.Tensor:
    """What probe's corrector mode computes, from a model of Transformers."""
    logits: list[torch.Tensor] = []
    with torch.no_grad():
        while sum(map(len, logits)) < shape[0]:
            ids = pieces[len(logits)]
            read = [model.config.decoder_start_token_id, *ids[:-1]]
            logits.append(model(torch.tensor([ids]), decoder_input_ids=torch.tensor([read])).logits[0])
    return torch.cat(logits)[:, : shape[1]]


def run_gectrain(*arguments: str | Path, lines: list[str] | None = None) -> list[str]:
    text = "".join(line + "\n" for line in lines or [])
    done = subprocess.run(
        [ROOT / "build/gectrain", *arguments],
        input=text,
        encoding="utf-8",
        check=True,
        stdout=subprocess.PIPE,
    )
    return done.stdout.split("\n")[:-1]


def report(what: str, difference: float, limit: float) -> bool:
    agrees = difference <= limit
    print(f"{'ok    ' if agrees else 'FAILED'} {what}: {difference:.3g} (limit {limit:g})")
    return agrees


def report_pieces(ours: list[list[int]], theirs: list[list[int]]) -> bool:
    """The same pieces in another order, as o|oooo and oooo|o, are a tie between two cuts."""
    differing = [(a, b) for a, b in zip(ours, theirs, strict=True) if a != b]
    n_ties = sum(sorted(a) == sorted(b) for a, b in differing)
    what = f"sentences of {len(ours)} whose pieces differ, besides {n_ties} by a tie"
    return report(what, len(differing) - n_ties, 0)
