"""What each axis adds to a winner."""

import functools
from contextlib import ExitStack, closing

from . import timer
from .hone import Json, Kernel, Problem


def changed_flags(report: Json) -> list[str]:
    """Those in which the winner differs from the baseline."""
    plain = report["baseline"]["flags"].split()
    return [flag for flag in report["winner"]["flags"].split() if flag not in plain]


def gains(problem: Problem, fresh: Problem, cache: str) -> dict[str, float | None]:
    """For each flag of the winner, the time without it over the time with it. There is none for a
    flag that another one needs, as launch bounds need their block."""
    with ExitStack() as stack:
        winner = stack.enter_context(closing(Kernel(problem, cache=cache)))
        flags = changed_flags(winner.tune())
        kernels = {"": winner}
        for flag in flags:
            others = " ".join(other for other in flags if other != flag)
            if flag.startswith(("-block=", "-remap=")) and "-launch-bounds=" in others:
                continue
            kernel = Kernel(problem, flags=f"-rest=baseline {others}", service=winner.service)
            report = stack.enter_context(closing(kernel)).tune()
            if set(others.split()) <= set(report["winner"]["flags"].split()):
                kernels[flag] = kernel
        launches: dict[str, timer.Launch] = {
            flag: functools.partial(kernel.launch, fresh) for flag, kernel in kernels.items()
        }
        times = timer.microseconds(fresh, launches)
    return {flag: times[flag] / times[""] if flag in times else None for flag in flags}
