"""tools/gpu-check on a host that misbehaves. The program and the peer are scripts; no GPU is involved."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT

PROGRAM = """#!/bin/sh
echo "$1 $2" >> "$CALLS"
case ":$LD_LIBRARY_PATH:" in *"$NEEDED"*) ;; *) echo "cannot load libcublasLt.so.13" >&2; exit 1 ;; esac
[ "$1 $2" = "$HANGS" ] && exec sleep 600
[ "$1" = doctor ] && printf 'GPU        a card\\n9 checks passed, 0 failed\\n' && exit
[ "$1" = bench ] || exit 1
echo '{"target_tokens_per_s": 900, "tokens_per_s": 900, "sentences_per_s": 900, "ms_per_step": 1,
       "product_gflop_per_step": 1, "trained_weights": 1, "slow_products": 0}'
"""
PEER = """import json, os
print("peer", file=open(os.environ["CALLS"], "a"))
rates = {"target_tokens_per_s": 100, "tokens_per_s": 100, "sentences_per_s": 100}
print(json.dumps(rates | {"host": "a card", "flops": 1e12, "bytes": 1e12}))
"""


@pytest.fixture
def check(tmp_path):
    for name, text in {
        "gectrain": PROGRAM,
        "libgectrain-cuda.so": "",
        "peer.py": PEER,
        "lengths": "3\t3\n",
    }.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "gectrain").chmod(0o755)

    def call(*words, **env):
        """Gives each step's record, and the calls that were made."""
        calls = tmp_path / "calls"
        calls.write_text("")
        places = {"program": "gectrain", "peer": "peer.py", "lengths": "lengths", "work": "work"}
        flags = [f"--{flag}={tmp_path / name}" for flag, name in places.items()]
        env |= {"OUT": str(tmp_path / "out"), "CALLS": str(calls), "PYTHON": sys.executable}
        done = subprocess.run(
            [ROOT / "tools/gpu-check", *flags, *words], env=os.environ | env, capture_output=True
        )
        steps = json.loads((tmp_path / "out/results.json").read_text())
        return done.returncode, steps, calls.read_text().splitlines()

    return call


def test_a_hang_costs_only_its_own_step(check):
    status, steps, _ = check("--patience", "0.05", HANGS="bench train")
    assert status == 3
    assert steps["train"]["status"] == "unfinished"
    assert "PyTorch: 100 target_tokens_per_s" in steps["train"]["summary"]
    assert steps["decode-1"]["status"] == steps["ged"]["status"] == "passed"

    _, steps, calls = check("--patience", "0.02", HANGS="bench train")
    assert calls[0] != "bench train" and calls[-1] == "bench train"
    assert steps["train"]["status"] == "failed"
    assert "bench train" not in check("--patience", "0.02", HANGS="bench train")[2]


def test_without_cublas_the_peer_is_still_timed_and_pytorchs_copy_is_found(check, tmp_path):
    library = tmp_path / "site/nvidia/cu13/lib"
    status, steps, _ = check(NEEDED=str(library))
    assert status == 1
    assert "libcublasLt" in steps["doctor"]["summary"]
    assert "PyTorch: 100 sentences_per_s" in steps["decode-64"]["summary"]

    library.mkdir(parents=True)
    (library / "libcublasLt.so.13").touch()
    _, steps, calls = check(NEEDED=str(library), PYTHONPATH=str(tmp_path / "site"))
    assert steps["doctor"]["status"] == steps["train"]["status"] == steps["decode-64"]["status"] == "passed"
    assert "peer" not in calls


def test_a_wiped_host_goes_on_from_the_results_of_the_same_build(check, tmp_path):
    check("doctor", "train")
    kept = shutil.move(tmp_path / "out/results.json", tmp_path / "kept.json")
    shutil.rmtree(tmp_path / "work")
    _, steps, calls = check("--resume", kept)
    assert "doctor --device" not in calls and "bench decode" in calls
    assert steps["train"]["figures"]["ratio"] == 9

    (tmp_path / "libgectrain-cuda.so").write_text("another build")
    assert "doctor --device" in check("--resume", kept)[2]
