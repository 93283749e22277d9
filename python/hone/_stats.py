"""The figures of `hone stats`."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Totals:
    launches: int
    gpu_seconds: float
    tuning_seconds: float
    saved_seconds: float


@dataclass(frozen=True)
class SizeClassStats:
    id: str
    problem: str
    totals: Totals
    flags: str
    reason: str
    speedup: float | None
    with_tolerance: float | None


@dataclass(frozen=True)
class KernelStats:
    kernel: str
    source: str
    device: str
    totals: Totals
    speedup: float | None
    with_tolerance: float | None
    size_classes: list[SizeClassStats]


@dataclass(frozen=True)
class ProgramStats:
    path: str
    runs: int
    last_run: int
    totals: Totals
    kernels: list[KernelStats]


def _size_class(key: str, problem: str, totals: Any, *rest: Any) -> SizeClassStats:
    return SizeClassStats(key, problem, Totals(*totals), *rest)


def _kernel(fields: tuple[Any, ...]) -> KernelStats:
    kernel, source, device, totals, speedup, with_tolerance, classes = fields
    sizes = [_size_class(*one) for one in classes]
    return KernelStats(kernel, source, device, Totals(*totals), speedup, with_tolerance, sizes)


def program_stats(fields: tuple[Any, ...]) -> ProgramStats:
    path, runs, last_run, totals, kernels = fields
    return ProgramStats(path, runs, last_run, Totals(*totals), [_kernel(one) for one in kernels])
