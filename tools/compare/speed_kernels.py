"""The kernels that speed.py offers the peers, each as the environment that selects it.

Both wheels hold MKL, which runs slow kernels on processors that Intel did not make.
"""

import ctypes.util
import functools
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from speed_process import RunError, run

Environment = dict[str, str]

AS_INSTALLED = "as installed"
TORCH_SIDE = Path(__file__).with_name("speed_torch.py")

# A layer's width, sentences, and their length.
TRIAL_SHAPES = {
    "base": (512, 64, 24),
    "bert": (768, 16, 64),
}

# Older MKLs call the test by name; newer ones ask for its address.
VENDOR_TEST = """
int mkl_serv_intel_cpu_true(void) { return 1; }
int mkl_serv_intel_cpu(void) { return 1; }
int (*mkl_serv_get_cpu_true(void))(void) { return mkl_serv_intel_cpu_true; }
int (*mkl_serv_get_cpu(void))(void) { return mkl_serv_intel_cpu; }
int mkl_serv_cpuiszen(void) { return 0; }
"""


def report_left_out(name: str, error: RunError) -> None:
    print(f"left out of the trial: {name}: {error}", file=sys.stderr)


@functools.cache
def preloads(work: Path) -> dict[str, Environment]:
    """Libraries that take the place of parts of MKL."""
    found = {}
    if "GenuineIntel" not in Path("/proc/cpuinfo").read_text():
        source, library = work / "vendor_test.c", work.resolve() / "libvendor_test.so"
        source.write_text(VENDOR_TEST)
        run("cc", "-shared", "-fPIC", source, "-o", library)
        # LD_PRELOAD would split a path at its spaces.
        folders = filter(None, [str(library.parent), os.environ.get("LD_LIBRARY_PATH")])
        found["MKL as on Intel"] = {"LD_PRELOAD": library.name, "LD_LIBRARY_PATH": ":".join(folders)}
    if openblas := ctypes.util.find_library("openblas"):
        found["OpenBLAS"] = {"LD_PRELOAD": openblas}
    return found


@dataclass
class TorchKernels:
    name: str
    env: Environment
    route: str
    seconds: float
    gflops: float


@functools.cache
def try_pytorch(work: Path, as_installed: bool) -> dict[str, list[TorchKernels]]:
    """For each of TRIAL_SHAPES, what each library did, alone and with the large products left to oneDNN."""
    libraries: dict[str, Environment] = {AS_INSTALLED: {}}
    libraries |= {} if as_installed else preloads(work)
    routes = "blas" if as_installed else "blas,onednn"
    trials: dict[str, list[TorchKernels]] = {shape: [] for shape in TRIAL_SHAPES}
    for library, env in libraries.items():
        try:
            done = run(sys.executable, TORCH_SIDE, "try", routes, json.dumps(TRIAL_SHAPES), env=env)
        except RunError as error:
            if not env:
                raise
            report_left_out(library, error)
            continue
        for shape, by_route in json.loads(done.out).items():
            for route, figures in by_route.items():
                name = library if route == "blas" else f"oneDNN and {library}" if env else "oneDNN"
                trials[shape].append(TorchKernels(name, env, route, **figures))
    return trials


def ctranslate2_kernels(work: Path) -> dict[str, Environment]:
    """Its own choice, by the processor's maker and short of AVX-512, is not always its fastest."""
    mkl = {"CT2_USE_MKL": "1", "CT2_PACKED_GEMM": "1"}
    kernels = {"oneDNN": {"CT2_USE_MKL": "0"}, "MKL": mkl}
    return kernels | {name: mkl | env for name, env in preloads(work).items() if name != "OpenBLAS"}
