"""Times the host's part of a warm launch with four arrays, through hone, CuPy and Triton."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import cupy
import torch
import triton
import triton.language as tl

import hone

SOURCE = """
extern "C" __global__ void combine(float* out, const float* a, const float* b, const float* c,
                                   int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = a[i] * b[i] + c[i];
  }
}
"""
COUNT, BLOCK = 1024, 256
# A burst fits into the driver's queue, so the host never waits for the GPU.
BURST, ROUNDS = 200, 300


# Triton reads the annotations, and has no type for a pointer.
@triton.jit  # type: ignore[misc]
def combine(out, a, b, c, n, block: tl.constexpr):  # type: ignore[no-untyped-def]
    i = tl.program_id(0) * block + tl.arange(0, block)
    inside = i < n
    tl.store(
        out + i, tl.load(a + i, inside) * tl.load(b + i, inside) + tl.load(c + i, inside), inside
    )


def ways(tensors: list[torch.Tensor]) -> dict[str, Callable[[], object]]:
    arrays = [cupy.from_dlpack(tensor) for tensor in tensors]
    blocks = COUNT // BLOCK
    program = hone.Program.from_source(SOURCE)
    kernels = {
        "tuned": program.kernel("combine"),
        "baseline": program.kernel("combine", flags="-rest=baseline"),
        "-restrict": program.kernel("combine", flags="-restrict=out,a,b,c -rest=baseline"),
    }
    raw, our_raw = cupy.RawKernel(SOURCE, "combine"), hone.RawKernel(SOURCE, "combine")
    count = cupy.int32(COUNT)

    def through(kernel: hone.Kernel, values: list[Any]) -> Callable[[], object]:
        return lambda: kernel.launch(hone.grid(blocks, BLOCK), *values, COUNT)

    return {
        "cupy.RawKernel": lambda: raw((blocks,), (BLOCK,), (*arrays, count)),
        "Triton": lambda: combine[(blocks,)](*tensors, COUNT, BLOCK),
        "hone.RawKernel": lambda: our_raw((blocks,), (BLOCK,), (*arrays, count)),
        **{f"hone, tensors, {name}": through(kernel, tensors) for name, kernel in kernels.items()},
        **{f"hone, CuPy, {name}": through(kernel, arrays) for name, kernel in kernels.items()},
    }


def burst_us(launch: Callable[[], object]) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(BURST):
        launch()
    return (time.perf_counter() - start) * 1e6 / BURST


def main() -> None:
    out, a, b, c = tensors = [torch.rand(COUNT, device="cuda") for _ in range(4)]
    launches = ways(tensors)
    for launch in launches.values():
        out.zero_()
        launch()
        torch.testing.assert_close(out, a * b + c)
    rounds = [{name: burst_us(launch) for name, launch in launches.items()} for _ in range(ROUNDS)]
    medians = {name: statistics.median(times[name] for times in rounds) for name in launches}
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, ", end="")
    print(f"CuPy {cupy.__version__}, Triton {triton.__version__}\n")
    print("| launch | us | over CuPy's | over Triton's |\n|---|--:|--:|--:|")
    for name, us in medians.items():
        ratios = (f"{us / medians[other]:.2f}" for other in ("cupy.RawKernel", "Triton"))
        print(f"| {name} | {us:.2f} | {' | '.join(ratios)} |")


if __name__ == "__main__":
    main()
