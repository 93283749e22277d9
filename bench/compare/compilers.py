"""The rivals that do not tune: nvcc, and CuPy's RawKernel."""

import re
import struct
import subprocess
import tempfile
from typing import Any

import cupy

from .hone import Json, Problem, call
from .timer import Launch


def argument_bytes(argument: Json) -> bytes:
    if "pointer" in argument:
        return struct.pack("Q", argument["pointer"])
    if "bytes" in argument:
        return bytes(argument["bytes"])
    codes = {4: "f", 8: "d"} if isinstance(argument["number"], float) else {4: "i", 8: "q"}
    return struct.pack(codes[argument["size"]], argument["number"])


def raw_request(problem: Problem, function: Any, shape: Json) -> Json:
    return {
        "function": function.kernel.ptr,
        "grid": shape["extent"],
        "block": shape["block"],
        "bytes": [list(argument_bytes(argument)) for argument in problem.arguments],
    }


def with_block(problem: Problem, block: list[int] | None = None) -> Json:
    """The launch's grid and block. The default is 256 threads, as in hone's baseline."""
    if "block" in problem.shape:
        return problem.shape
    extent = problem.shape["extent"]
    block = block or ([32, 4, 2] if extent[2] > 1 else [32, 8, 1] if extent[1] > 1 else [256, 1, 1])
    return {"extent": [-(-n // b) for n, b in zip(extent, block, strict=True)], "block": block}


def launcher(problem: Problem, function: Any, shape: Json | None = None) -> Launch:
    shape = shape or with_block(problem)
    return lambda stream: call("raw", stream=stream, **raw_request(problem, function, shape))


def raw_kernel(problem: Problem) -> Any:
    """As CuPy compiles it, which is with -ftz=true."""
    module = cupy.RawModule(code=problem.path.read_text(), name_expressions=[problem.name])
    return module.get_function(problem.name)


def nvcc(problem: Problem, options: list[str], source: str | None = None) -> str:
    """Gives the cubin's path. It does not touch the GPU, so many may run at once."""
    directory = tempfile.mkdtemp()
    with open(f"{directory}/kernel.cu", "w") as file:
        file.write(source or problem.path.read_text())
    command = ["nvcc", "-cubin", "-arch=native", "-O3", *options, "kernel.cu"]
    subprocess.run(command, cwd=directory, check=True)
    return f"{directory}/kernel.cubin"


def load(problem: Problem, cubin: str) -> Any:
    with open(cubin, "rb") as file:
        symbols = re.findall(rf"\0(_Z\d+{problem.name}\w*)\0".encode(), file.read())
    return cupy.RawModule(path=cubin).get_function(symbols[0].decode())
