"""Kernel Tuner, with its NVRTC back end."""

import itertools
import json
import math
import random
import tempfile
import time
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cupy
import kernel_tuner
import numpy
from cuda.bindings import nvrtc

from . import compilers, timer
from .hone import Json, Problem
from .problems import key_of, view

BLOCK = ["block_size_x", "block_size_y", "block_size_z"]
MATHS = ["--ftz=true", "--prec-div=false", "--prec-sqrt=false"]
COSTS = ["compile_time", "verification_time", "benchmark_time", "framework_time"]


@dataclass
class Space:
    """A problem as Kernel Tuner takes it."""

    problem: Problem
    source: str
    parameters: dict[str, list[int]]
    allowed: set[tuple[int, ...]]
    options: Json = field(default_factory=dict)

    def macros(self, values: Json) -> Json:
        return {name: make(values) for name, make in self.options["defines"].items()}

    def shape(self, values: Json) -> Json:
        if self.problem.shapes:
            return self.problem.shapes[key_of(values[name] for name in self.parameters)]
        return compilers.with_block(self.problem, [values[name] for name in BLOCK])


def caps_and_blocks(problem: Problem, report: Json) -> Space:
    """The register caps and blocks of a report in which hone tried all of them."""
    flags = [dict(w.split("=") for w in trial["flags"].split()) for trial in report["trials"]]
    caps = sorted({int(f["-maxrregcount"].replace("none", "0")) for f in flags})
    blocks = {tuple(trial["block"]) for trial in report["trials"]}
    sizes = {name: sorted({block[i] for block in blocks}) for i, name in enumerate(BLOCK)}
    source = problem.path.read_text().replace("__global__ void", "__global__ void CAP")
    # With no macro for the block, equal sources come from the compilers' own caches.
    defines = {"CAP": lambda values: f"__maxnreg__({values['cap']})" if values["cap"] else ""}
    extent, block = problem.shape["extent"], problem.shape.get("block", [1, 1, 1])
    threads = tuple(n * b for n, b in zip(extent, block, strict=True))
    allowed = {(cap, *block) for cap, block in itertools.product(caps, blocks)}
    # Kernel Tuner does not notice a launch that fails, and would take it for the fastest.
    for pins, trial in zip(flags, report["trials"], strict=True):
        if trial["status"] == "cannot_launch":
            allowed.discard((int(pins["-maxrregcount"].replace("none", "0")), *trial["block"]))
    options = {"defines": defines, "problem_size": threads}
    return Space(problem, source, {"cap": caps} | sizes, allowed, options)


def tiles(problem: Problem) -> Space:
    n = problem.arguments[-1]["number"]
    options = {
        "defines": {name: (lambda values, name=name: values[name]) for name in problem.parameters},
        "problem_size": (n, n),
        "block_size_names": ["BX", "BY"],
        "grid_div_x": ["BX", "TN"],
        "grid_div_y": ["BY", "TM"],
    }
    allowed = {tuple(map(int, key.split())) for key in problem.shapes}
    return Space(problem, problem.path.read_text(), problem.parameters, allowed, options)


def _host_arguments(problem: Problem) -> list[Any]:
    arrays = {array["pointer"]: array for array in problem.arrays}
    arguments = []
    for argument in problem.arguments:
        if "pointer" in argument:
            arguments.append(view(arrays[argument["pointer"]]).get())
        else:
            kind = "f" if isinstance(argument["number"], float) else "i"
            arguments.append(numpy.dtype(f"{kind}{argument['size']}").type(argument["number"]))
    return arguments


def _answer(space: Space) -> Json:
    problem = space.problem
    first = {name: values[0] for name, values in space.parameters.items()}
    launch = winner(space, first, [], problem, problem.shape if problem.shapes else None)
    written = [array["pointer"] for array in problem.arrays if array["is_output"]]
    found = dict(zip(written, timer.results(problem, launch), strict=True))
    rms = max(float(cupy.sqrt((array**2).mean())) for array in found.values())
    answer = [
        found[a["pointer"]].get() if a.get("pointer") in found else None for a in problem.arguments
    ]
    return {"answer": answer, "atol": 1e-5 * rms}


def _restriction(names: list[str], allowed: set[tuple[int, ...]]) -> list[str]:
    """It takes expressions, so each configuration is packed into one number."""
    packed = " + ".join(f"{name} * {2048**i}" for i, name in enumerate(names))
    numbers = sorted(sum(value * 2048**i for i, value in enumerate(one)) for one in allowed)
    return [f"({packed}) in {numbers}"]


def tune(space: Space, check: bool, **options: Any) -> tuple[list[Json], float]:
    """Its results in order, and the seconds of the whole call."""
    options = space.options | options | (_answer(space) if check else {})
    if len(space.allowed) != math.prod(map(len, space.parameters.values())):
        options["restrictions"] = _restriction(list(space.parameters), space.allowed)
    arguments = _host_arguments(space.problem)
    start = time.perf_counter()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        results, _ = kernel_tuner.tune_kernel(
            space.problem.name,
            space.source,
            arguments=arguments,
            tune_params=space.parameters,
            lang="nvcuda",
            quiet=True,
            **options,
        )
    return results, time.perf_counter() - start


def works(result: Json) -> bool:
    return isinstance(result.get("time"), float)


def best(results: list[Json]) -> Json:
    return min(filter(works, results), key=lambda result: result["time"])


def winner(
    space: Space, values: Json, options: list[str], problem: Problem, shape: Json | None
) -> timer.Launch:
    """A configuration compiled as Kernel Tuner does it: to PTX, which the driver finishes."""
    source = "".join(f"#define {n} {v}\n" for n, v in space.macros(values).items()) + space.source
    arch = f"--gpu-architecture=compute_{cupy.cuda.Device().compute_capability}"
    words = [word.encode() for word in ["--std=c++11", arch, *options]]
    _, program = nvrtc.nvrtcCreateProgram(source.encode(), b"kernel.cu", 0, [], [])
    nvrtc.nvrtcAddNameExpression(program, problem.name.encode())
    nvrtc.nvrtcCompileProgram(program, len(words), words)
    ptx = b" " * nvrtc.nvrtcGetPTXSize(program)[1]
    nvrtc.nvrtcGetPTX(program, ptx)
    symbol = nvrtc.nvrtcGetLoweredName(program, problem.name.encode())[1]
    with tempfile.NamedTemporaryFile(suffix=".ptx", delete=False) as file:
        file.write(ptx.rstrip(b"\0"))
    function = cupy.RawModule(path=file.name).get_function(symbol.decode())
    return compilers.launcher(problem, function, shape)


def replay(task: tuple[str, dict[str, list[int]], str, int]) -> list[tuple[str, float]]:
    """Runs a strategy on a recorded space, with no GPU. Gives each configuration in its turn, and
    the strategy's own seconds for it."""
    cache, parameters, strategy, seed = task
    random.seed(seed)
    numpy.random.seed(seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        results, _ = kernel_tuner.tune_kernel(
            "tiled_matmul",
            "__global__ void tiled_matmul() {}",
            tuple(json.loads(Path(cache).read_text())["problem_size"]),
            [],
            parameters,
            block_size_names=["BX", "BY"],
            lang="nvcuda",
            quiet=True,
            cache=cache,
            simulation_mode=True,
            strategy=strategy,
            strategy_options={"max_fevals": math.prod(map(len, parameters.values()))},
        )
    return [(key_of(r[name] for name in parameters), r["strategy_time"] / 1e3) for r in results]
