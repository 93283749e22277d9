"""Takes the place of cupy.RawKernel."""

import functools
import importlib.util
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import _hone
from ._kernel import Kernel
from ._program import Program


def _cupy_headers() -> list[Path]:
    """For a source that includes <cupy/complex.cuh>."""
    cupy = importlib.util.find_spec("cupy")
    return [Path(cupy.origin).parent / "_core/include"] if cupy and cupy.origin else []


class RawKernel:
    """Takes what cupy.RawKernel takes, and like it compiles at the first call, with -ftz=true."""

    def __init__(
        self,
        code: str,
        name: str,
        options: Sequence[str] = (),
        backend: str = "nvrtc",
        translate_cucomplex: bool = False,
        *,
        jitify: bool = False,
        enable_cooperative_groups: bool = False,
    ) -> None:
        self.code = code
        self.name = name
        self.options = tuple(options)
        self.enable_cooperative_groups = enable_cooperative_groups
        # hone picks the compiler and has the standard headers, so these three change nothing.
        self.backend = backend
        self.translate_cucomplex = translate_cucomplex
        self.jitify = jitify
        #: Setting it is allowed and not needed.
        self.max_dynamic_shared_size_bytes = 0

    @functools.cached_property
    def kernel(self) -> Kernel:
        words = [word for option in self.options for word in _words(option)]
        program = Program.from_source(
            self.code,
            flags=shlex.join([*words, "-ftz=true"]),
            include_dirs=_cupy_headers() if "cupy/" in self.code else (),
        )
        return program.kernel(self.name)._acting_as_cupy()

    def compile(self, log_stream: Any = None) -> None:
        _ = self.kernel

    def __call__(
        self,
        grid: Sequence[int],
        block: Sequence[int],
        args: Sequence[Any],
        *,
        shared_mem: int = 0,
        stream: Any = None,
    ) -> None:
        if 0 in grid or 0 in block:
            grid, block = ([size or 1 for size in sizes] for sizes in (grid, block))
        shape = _hone.grid(grid, block)
        if self.enable_cooperative_groups:
            shape = shape.cooperative()
        if shared_mem:
            shape = shape.shared_bytes(shared_mem)
        if stream is not None:
            shape = shape.stream(stream)
        self.kernel.launch(shape, *args)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "kernel"}


def _words(option: str) -> list[str]:
    """NVRTC takes "-I dir" as one option."""
    name, _, value = option.partition(" ")
    return [name, value] if value and "=" not in name and len(name) == 2 else [option]
