"""One choice, and how it was made."""

import html
import json
from dataclasses import asdict, dataclass, field, fields
from typing import Any

_SHOWN_TRIALS = 10


@dataclass(frozen=True)
class Trial:
    """What became of one variant."""

    flags: str
    status: str
    time_us: float | None
    spread_us: float | None
    error: float | None
    block: tuple[int, int, int]
    registers: int
    spill_bytes: int
    stack_bytes: int
    shared_bytes: int
    occupancy: float
    code: str
    note: str

    @property
    def axes(self) -> dict[str, str]:
        """The value of each axis and user parameter, such as {"block": "256", "DTILE": "16"}."""
        settings = (flag.partition("=") for flag in f" {self.flags}".split(" -")[1:])
        return {name: value for name, _, value in settings}


def _trial(values: dict[str, Any]) -> Trial:
    return Trial(**values | {"block": tuple(values["block"])})


@dataclass(frozen=True, repr=False)
class Report:
    kernel: str
    source: str
    device: str
    arch: str
    problem: str
    outcome: str
    reason: str
    precision: str
    seconds: float
    compiled: int
    timed: int
    baseline: Trial
    winner: Trial
    guard: str
    general: Trial
    with_tolerance: Trial | None
    trials: list[Trial]
    _json: str = field(compare=False)
    _line: str = field(compare=False)

    @classmethod
    def _of(cls, texts: tuple[str, str]) -> "Report":
        values = json.loads(texts[0]) | {"_json": texts[0], "_line": texts[1]}
        for name in ("baseline", "winner", "general", "with_tolerance"):
            values[name] = values[name] and _trial(values[name])
        values["trials"] = [_trial(trial) for trial in values["trials"]]
        return cls(**{member.name: values[member.name] for member in fields(cls)})

    def speedup(self) -> float:
        """1 where nothing was timed."""
        plain, best = self.baseline.time_us, self.winner.time_us
        return plain / best if plain and best else 1.0

    def from_cache(self) -> bool:
        return self.outcome == "cached"

    def pin(self) -> str:
        """The value of HONE_FLAGS that gives exactly the winner."""
        return f"{self.kernel}: {self.winner.flags}"

    def to_json(self) -> str:
        return self._json

    def records(self) -> list[dict[str, Any]]:
        """For pandas: each trial's fields, and a column such as "-block" for each axis."""
        return [
            asdict(trial) | {f"-{axis}": value for axis, value in trial.axes.items()}
            for trial in self.trials
        ]

    def __repr__(self) -> str:
        return self._line

    def _repr_html_(self) -> str:
        fastest = sorted(self.trials, key=lambda trial: trial.time_us or float("inf"))
        shown = fastest[:_SHOWN_TRIALS]
        shown += [trial for trial in (self.winner, self.baseline) if trial not in shown][:2]
        plain = self.baseline.axes

        def row(tag: str, *cells: object) -> str:
            inner = "".join(f"<{tag}>{html.escape(str(cell))}</{tag}>" for cell in cells)
            return f"<tr>{inner}</tr>"

        def trial_row(trial: Trial) -> str:
            changes = (f"-{axis}={v}" for axis, v in trial.axes.items() if plain.get(axis) != v)
            return row(
                "td",
                "winner" if trial == self.winner else trial.status,
                "" if trial.time_us is None else f"{trial.time_us:.4g}",
                trial.registers,
                " ".join(changes) or "baseline",
            )

        caption = html.escape(f"{self.kernel}: {self._line.rpartition(' | ')[0]}")
        head = row("th", "status", "time (us)", "registers", "flags that differ")
        body = "".join(map(trial_row, dict.fromkeys(shown)))
        return f"<table><caption>{caption}</caption>{head}{body}</table>"
