"""CUDA source, and the globals that its kernels share."""

import ctypes
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy

from . import _arrays, _hone
from ._kernel import Kernel, Values
from ._limits import Budget, Precision, budget_text, precision_text
from ._service import Service
from ._templates import Template

StrPath = str | os.PathLike[str]


@dataclass(frozen=True)
class InspectedVariant:
    arch: str
    flags: str
    code: str
    registers: int
    spill_bytes: int
    stack_bytes: int
    shared_bytes: int
    block: int
    occupancy: float
    is_baseline: bool


@dataclass(frozen=True)
class Inspection:
    """What the compiler makes of a kernel: one variant for each distinct machine code."""

    kernel: str
    source: str
    compiler: str
    variants: list[InspectedVariant]
    notes: list[str]


def _texts(values: Iterable[Any]) -> list[str]:
    """One text or path by itself is not taken for its letters."""
    if isinstance(values, str | os.PathLike):
        values = [values]
    return [str(value).lower() if isinstance(value, bool) else str(value) for value in values]


def _ascii_of(path: Path) -> str:
    """Enough to find the declarations of templates in, whether it is UTF-8 or UTF-16."""
    return path.read_bytes().decode("latin-1").replace("\0", "") if path.is_file() else ""


def _stream(stream: Any) -> int:
    return _arrays.current_stream() if stream is None else _arrays.handle_of(stream)


class Program:
    """Make one with `from_file` or `from_source`, which both take the constructor's keywords."""

    def __init__(
        self,
        name: str,
        source: str | None,
        *,
        flags: str = "",
        precision: Precision | None = None,
        budget: Budget | None = None,
        include_dirs: Iterable[StrPath] = (),
        defines: Iterable[str] | Mapping[str, Any] = (),
        headers: Mapping[str, str] | None = None,
        link_files: Iterable[StrPath] = (),
        service: Service | None = None,
    ) -> None:
        if isinstance(defines, Mapping):
            values = zip(defines, _texts(defines.values()), strict=True)
            defines = [f"{macro}={value}" for macro, value in values]
        self._native = _hone.make_program(
            (service or Service.shared())._native,
            name,
            source,
            flags,
            precision_text(precision),
            budget_text(budget),
            _texts(include_dirs),
            _texts(defines),
            dict(headers or {}),
            _texts(link_files),
        )
        own = _ascii_of(Path(name)) if source is None else source
        self._text = "\n".join([own, *(headers or {}).values()])

    @classmethod
    def from_file(cls, path: StrPath, **options: Any) -> "Program":
        """Reads the file and the headers that it includes."""
        return cls(os.fspath(path), None, **options)

    @classmethod
    def from_source(cls, text: str, *, name: str = "", **options: Any) -> "Program":
        """`name` is the file's name in messages."""
        return cls(name, text, **options)

    def kernel(
        self,
        name: str,
        *,
        flags: str = "",
        precision: Precision | None = None,
        budget: Budget | None = None,
        parameters: Mapping[str, Iterable[int | str]] | None = None,
        constraints: Iterable[Callable[[Values], object]] = (),
        delay: int | None = None,
    ) -> Kernel:
        """`name` is written as in C++. The first value of each parameter is the baseline's."""
        native = self._native
        options = (
            flags,
            precision_text(precision),
            budget_text(budget),
            [(parameter, _texts(values)) for parameter, values in (parameters or {}).items()],
            list(constraints),
            delay,
        )
        template = Template.find(self._text, name)
        return Kernel(name, lambda instance: native.kernel(instance, *options), template)

    def kernels(self) -> list[str]:
        return self._native.kernels()

    def inspect(
        self, kernel: str, *, archs: Sequence[str] = (), block: int = 0, shared_bytes: int = 0
    ) -> Inspection:
        """Compiles a kernel's variants and runs nothing. It needs no GPU."""
        name, source, compiler, variants, notes = self._native.inspect(
            kernel, _texts(archs), block, shared_bytes
        )
        return Inspection(name, source, compiler, [InspectedVariant(*v) for v in variants], notes)

    def set_global(self, name: str, value: Any, stream: Any = None) -> None:
        """Writes the first bytes of a variable from a NumPy value, a ctypes value or bytes."""
        simple = (bytes, ctypes._SimpleCData, ctypes.Structure, ctypes.Union, ctypes.Array)
        if not isinstance(value, (numpy.ndarray, numpy.generic, *simple)):
            raise _hone.ArgumentError(
                f"the value for {name} is of the type {type(value).__name__}, which has no layout "
                "in C; give one such as numpy.float32(x) or a NumPy array"
            )
        data = bytes(value) if isinstance(value, simple) else value.tobytes()
        self._native.set_global(name, data, _stream(stream))

    def get_global(self, name: str, dtype: Any, count: int = 1, stream: Any = None) -> Any:
        """Waits for the stream, and reads the variable's first elements as a NumPy array."""
        data = self._native.get_global(name, numpy.dtype(dtype).itemsize * count, _stream(stream))
        return numpy.frombuffer(bytearray(data), dtype)
