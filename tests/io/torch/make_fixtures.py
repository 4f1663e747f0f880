"""Writes the files beside this one, with PyTorch."""

from collections import OrderedDict
from pathlib import Path

import torch


class Program:
    def __reduce__(self):
        return print, ("this must never run",)


values = torch.arange(12.0).reshape(3, 4)
state = OrderedDict(
    a=values,
    b=values.t(),
    row=values[2],
    half=values.half(),
    brain=values.bfloat16(),
    parameter=torch.nn.Parameter(values.clone()),
    gaps=values[:, ::2],
    ids=torch.arange(4).expand(3, 4),
    step=7,
)
state._metadata = {"": {"version": 1}}
folder = Path(__file__).parent
torch.save(state, folder / "zip.bin")
torch.save(state, folder / "protocol-4.bin", pickle_protocol=4)
torch.save(state, folder / "legacy.bin", _use_new_zipfile_serialization=False)
torch.save({"a": values, "b": Program()}, folder / "program.bin")
