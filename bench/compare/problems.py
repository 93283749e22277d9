"""Problems beside the workloads, and their data as CuPy arrays."""

import itertools
from typing import Any

import cupy

from .hone import ROOT, Json, Problem

TILES = {
    "BX": [16, 8, 32],
    "BY": [16, 4, 8],
    "TM": [2, 4, 8],
    "TN": [2, 4, 8],
    "TK": [8, 16],
    "REGISTERS": [64, 128],
}
MANY_TILES = {
    "BX": [16, 4, 8, 32, 64],
    "BY": [16, 2, 4, 8, 32],
    "TM": [2, 1, 4, 8],
    "TN": [2, 1, 4, 8],
    "TK": [8, 16, 32],
    "REGISTERS": [64, 32, 128, 255],
}


def view(array: Json) -> Any:
    size = array["count"] * cupy.dtype(array["type"]).itemsize
    memory = cupy.cuda.MemoryPointer(cupy.cuda.UnownedMemory(array["pointer"], size, None), 0)
    return cupy.ndarray(array["count"], array["type"], memory)


def outputs(problem: Problem) -> list[Any]:
    return [view(array) for array in problem.arrays if array["is_output"]]


def _allocate(size: int) -> Any:
    return cupy.cuda.MemoryPointer(cupy.cuda.Memory(size), 0)


def _random(count: int, low: float = 0.5, high: float = 1.5) -> Any:
    values = cupy.random.random(count, "float32") * (high - low) + low
    # In CuPy's pool, arrays would share allocations by chance.
    with cupy.cuda.using_allocator(_allocate):
        return values.copy()


def _problem(name: str, threads: int, values: list[Any], written: set[int]) -> Problem:
    arguments, arrays = [], []
    for position, value in enumerate(values):
        if isinstance(value, cupy.ndarray):
            arguments.append({"pointer": value.data.ptr})
            arrays.append(
                arguments[-1]
                | {"count": value.size, "type": "float32", "is_output": position in written}
            )
        else:
            arguments.append({"number": value, "size": 4})
    path = ROOT / "kernels_src" / f"{name}.cu"
    return Problem(name, path, {"extent": [threads, 1, 1]}, arguments, arrays, owner=values)


def saxpy(n: int) -> Problem:
    return _problem("saxpy", n, [n, 0.5, _random(n), _random(n)], {3})


def nbody(n: int) -> Problem:
    return _problem("nbody", n, [*(_random(n) for _ in range(7)), n, 0.05], {0, 1, 2})


def black_scholes(n: int) -> Problem:
    prices = [_random(n, 50, 150) for _ in range(4)]
    return _problem("black_scholes", n, [*prices, _random(n, 0.25, 5), n, 0.02, 0.3], {0, 1})


def key_of(values: Any) -> str:
    return "".join(f"{value} " for value in values)


def tiled_matmul(parameters: dict[str, list[int]], n: int = 2048) -> Problem:
    problem = _problem("tiled_matmul", 0, [*(_random(n * n) for _ in range(3)), n], {0})
    problem.path = ROOT / "bench/kernels/tiled_matmul.cu"
    problem.parameters = parameters
    for values in itertools.product(*parameters.values()):
        bx, by, tm, tn, tk, registers = values
        shared_bytes = 4 * tk * (by * tm + 1 + bx * tn)
        if 32 <= bx * by <= min(1024, 65536 // registers) and shared_bytes <= 48 << 10:
            grid = [n // (bx * tn), n // (by * tm), 1]
            problem.shapes[key_of(values)] = {"extent": grid, "block": [bx, by, 1]}
    problem.shape = next(iter(problem.shapes.values()))
    return problem
