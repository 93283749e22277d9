"""The settings, the cache, the workers and the log."""

import logging
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from . import _hone, _output
from ._limits import Budget, Precision, budget_text, precision_text
from ._nvrtc import find_nvrtc
from ._report import Report
from ._stats import ProgramStats, program_stats

Mode = Literal["tune", "auto", "background", "retune", "cached", "require", "baseline"]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each HONE_ variable beats the field of the same name."""

    flags: str = ""
    mode: Mode = "tune"
    precision: Precision = "ieee"
    budget: Budget = 10
    total_budget: Budget | None = None
    cache_dirs: Sequence[str | os.PathLike[str]] = ()
    cache_size: int = 1 << 30
    #: None follows the logger "hone", as it is when the Service is made.
    log: Literal["debug", "info", "warning", "error", "off"] | None = None
    log_file: str | os.PathLike[str] = ""
    log_format: Literal["text", "json"] = "text"
    jobs: int = 0
    max_memory: int = 0
    compile_memory: int = 4 << 30
    nvrtc: str | os.PathLike[str] = ""
    nvcc: str | os.PathLike[str] = ""
    isolation: Literal["process", "none"] = "process"
    takeover: Literal["idle", "manual"] = "idle"
    delay: int = 0
    max_classes: int = 16
    #: Takes the kernel's name, the variants done and their total, in place of the terminal's line.
    on_progress: Callable[[str, int, int], object] | None = None


@dataclass(frozen=True)
class Check:
    """One thing that hone needs of the machine."""

    name: str
    ok: bool
    found: str
    advice: str


@dataclass(frozen=True)
class CacheEntry:
    id: str
    path: str
    read_only: bool
    bytes: int
    created: int
    report: Report


def _entry(fields: tuple[Any, ...]) -> CacheEntry:
    key, path, read_only, size, created, report = fields
    return CacheEntry(key, path, read_only, size, created, Report._of(report))


_shared: dict[None, "Service"] = {}


class Service:
    """Programs use `Service.shared()` unless they are given another."""

    def __init__(self, settings: Settings | None = None) -> None:
        settings = settings or Settings()
        directories = settings.cache_dirs
        if isinstance(directories, str | os.PathLike):
            directories = [directories]
        is_debugging = _output.logger.isEnabledFor(logging.DEBUG)
        given = vars(settings) | {
            "precision": precision_text(settings.precision),
            "budget": budget_text(settings.budget),
            "total_budget": budget_text(settings.total_budget),
            "cache_dirs": [os.fspath(directory) for directory in directories],
            "log": settings.log or ("debug" if is_debugging else "info"),
            "log_file": os.fspath(settings.log_file),
            "nvrtc": os.fspath(settings.nvrtc) or find_nvrtc(),
            "nvcc": os.fspath(settings.nvcc),
        }
        progress = settings.on_progress or _output.ProgressLine()
        self._native = _hone.make_service(given, _output.log_sink(settings.log_format), progress)

    @staticmethod
    def shared() -> "Service":
        return _shared.get(None) or _shared.setdefault(None, Service())

    def diagnose(self) -> list[Check]:
        """Runs the checks of `hone doctor`."""
        return [Check(*fields) for fields in self._native.diagnose()]

    def cache_entries(self) -> list[CacheEntry]:
        """The cached choices, newest first."""
        return [_entry(fields) for fields in self._native.cache_entries()]

    def untuned_entries(self) -> list[CacheEntry]:
        """The records of launches that could not be tuned, newest first."""
        return [_entry(fields) for fields in self._native.untuned_entries()]

    def stats(self) -> list[ProgramStats]:
        return [program_stats(fields) for fields in self._native.stats()]

    def remove_from_cache(self, id: str) -> bool:
        return self._native.remove_from_cache(id)

    def clear_cache(self) -> int:
        """Gives the number of choices that it removed."""
        return self._native.clear_cache()

    def export_cache(self, path: str | os.PathLike[str], ids: Iterable[str] = ()) -> int:
        return self._native.export_cache(os.fspath(path), list(ids))

    def import_cache(self, path: str | os.PathLike[str]) -> int:
        return self._native.import_cache(os.fspath(path))
