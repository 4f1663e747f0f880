"""PyTorch's side of speed.py: runs the baseline, unchanged, or tries the kernels that it could run on.

Usage: speed_torch.py run blas|onednn SCRIPT ARGUMENT...
       speed_torch.py try ROUTES SHAPES_JSON
"""

import json
import runpy
import sys
import time
import timeit

import torch

FP32_TOLERANCE = 2e-5  # of the largest element; bf16 is a hundred times further off


def use(route: str) -> None:
    """Allowing bf16 is what sends fp32 products to oneDNN, which without AMX still computes them in fp32."""
    if route == "onednn":
        torch.backends.mkldnn.matmul.fp32_precision = "bf16"
    elif hasattr(torch.backends.mkldnn, "matmul"):
        torch.backends.mkldnn.matmul.fp32_precision = "ieee"


def try_routes(routes: list[str], width: int, sentences: int, length: int) -> dict[str, dict]:
    """Times whole layers, since attention's small products count too. Leaves out a route that rounds."""
    layer = torch.nn.TransformerEncoderLayer(width, width // 64, 4 * width, dropout=0, batch_first=True)
    layers = torch.nn.TransformerEncoder(layer, 1, enable_nested_tensor=False)
    x, weight = torch.randn(sentences, length, width), layer.linear1.weight.detach()
    rows, gradient = x.flatten(0, 1), torch.randn(sentences * length, 4 * width)

    def step(n_sentences: int) -> torch.Tensor:
        y: torch.Tensor = layers(x[:n_sentences])
        y.sum().backward()
        return y.detach()

    def products() -> list[torch.Tensor]:
        return [rows @ weight.T, gradient @ weight, gradient.T @ rows]

    figures: dict[str, dict] = {}
    exact: list[torch.Tensor] = []
    for route in routes:
        use(route)
        results = [step(sentences), *products()]
        exact = exact or results
        errors = [(a - b).abs().max() / b.abs().max() for a, b in zip(results, exact, strict=True)]
        if max(errors) > FP32_TOLERANCE:
            continue
        start = time.perf_counter()
        # oneDNN compiles a kernel for each new shape, which training meets at every step.
        for n_sentences in sentences - 1, sentences - 2:
            step(n_sentences)
        seconds = time.perf_counter() - start
        flops = 2 * len(rows) * weight.numel() * (len(results) - 1)
        least = min(timeit.repeat(products, number=1, repeat=2))
        figures[route] = {"seconds": seconds, "gflops": flops / least / 1e9}
    return figures


def main() -> None:
    _, job, routes, *rest = sys.argv
    if job == "run":
        use(routes)
        sys.argv = rest
        runpy.run_path(rest[0], run_name="__main__")
    else:
        shapes = json.loads(rest[0])
        print(json.dumps({name: try_routes(routes.split(","), *shape) for name, shape in shapes.items()}))


if __name__ == "__main__":
    main()
