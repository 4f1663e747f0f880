"""Runs probe.c, and reads gectrain's HDF5 files."""

import json
import subprocess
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


def report(what: str, difference: float, limit: float) -> bool:
    agrees = difference <= limit
    print(f"{'ok    ' if agrees else 'FAILED'} {what}: {difference:.3g} (limit {limit:g})")
    return agrees
