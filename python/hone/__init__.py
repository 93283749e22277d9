"""Tunes CUDA kernels at run time, on PyTorch tensors, CuPy arrays and other GPU arrays."""

from . import _hone
from ._buffer import Buffer
from ._hone import (
    ArgumentError,
    CompileError,
    DriverError,
    Error,
    MissError,
    SettingError,
    Shape,
    UnavailableError,
    grid,
    threads,
)
from ._kernel import Kernel
from ._program import InspectedVariant, Inspection, Program
from ._raw_kernel import RawKernel
from ._report import Report, Trial
from ._service import CacheEntry, Check, Service, Settings
from ._signature import Parameter
from ._stats import KernelStats, ProgramStats, SizeClassStats, Totals

__version__ = _hone.version

__all__ = [
    "ArgumentError",
    "Buffer",
    "CacheEntry",
    "Check",
    "CompileError",
    "DriverError",
    "Error",
    "InspectedVariant",
    "Inspection",
    "Kernel",
    "KernelStats",
    "MissError",
    "Parameter",
    "Program",
    "ProgramStats",
    "RawKernel",
    "Report",
    "Service",
    "SettingError",
    "Settings",
    "Shape",
    "SizeClassStats",
    "Totals",
    "Trial",
    "UnavailableError",
    "grid",
    "threads",
]
