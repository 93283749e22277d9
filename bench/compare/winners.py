"""How fast the winners are, how long they take to find, and how well they repeat."""

import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from . import axes, compilers, problems, timer
from .hone import TOLERANCE, Json, Kernel, Problem, call, new_cache, tune_once, workloads

# Tunes on the first problem. Gives its winner's launch on the second, and the seconds it took.
Rival = Callable[[Problem, Problem], tuple[timer.Launch, float]]

REWRITINGS = ("-fold-shape=", "-remap=", "-coarsen=", "-zigzag=", "-inline-div=", "-overlap=")


def first_launches(names: list[str], cache: str) -> Json:
    """Each with no worker running and nothing of its own in the cache, which it fills."""
    rows = {}
    for problem in workloads(names, seed=1):
        kernel = Kernel(problem, cache=f"{cache}/{problem.name}", profile=True)
        seconds = kernel.launch()
        report = kernel.tune()
        if mismatch := call("mismatch", workload=problem.owner):
            raise RuntimeError(f"{problem.name}: {mismatch}")
        rows[problem.name] = {
            "seconds": seconds,
            "setup_seconds": kernel.setup_seconds,
            "profile": call("profile", service=kernel.service),
            "report": report | {"trials": []},
        }
        kernel.close()
        call("drop", id=problem.owner)
    return rows


def _side_by_side(
    problem: Problem, fresh: Problem, cubins: list[str], cache: str, rival: Rival | None
) -> Json:
    row: Json = {}
    launches = {
        "nvcc": compilers.launcher(fresh, compilers.load(fresh, cubins[0])),
        "fast_math": compilers.launcher(fresh, compilers.load(fresh, cubins[1])),
        "cupy": compilers.launcher(fresh, compilers.raw_kernel(fresh)),
    }
    # Kernel Tuner's NVRTC back end takes no struct.
    if rival and not any("bytes" in argument for argument in problem.arguments):
        launches["kernel_tuner"], row["kernel_tuner_seconds"] = rival(problem, fresh)
    kernels = {
        "hone": Kernel(problem, cache=f"{cache}/{problem.name}"),
        "hone_tolerance": Kernel(problem, precision=TOLERANCE),
    }
    row["pin"] = {name: kernel.tune()["pin"] for name, kernel in kernels.items()}
    for name, kernel in kernels.items():
        launches[name] = functools.partial(kernel.launch, fresh)
    reference = timer.results(fresh, launches["nvcc"])
    row["error"] = {
        name: timer.error(timer.results(fresh, launch), reference)
        for name, launch in launches.items()
    }
    row["us"] = timer.microseconds(fresh, launches)
    for kernel in kernels.values():
        kernel.close()
    return row


@functools.cache
def _pairs(*names: str) -> list[tuple[Problem, Problem]]:
    """Tools tune on the first of each, and are timed and checked on the second."""
    return list(zip(workloads(list(names), seed=1), workloads(list(names), seed=2), strict=True))


def side_by_side(names: list[str], cache: str, rival: Rival | None) -> Json:
    def compile_both(pair: tuple[Problem, Problem]) -> list[str]:
        return [compilers.nvcc(pair[0], options) for options in [[], ["--use_fast_math"]]]

    with ThreadPoolExecutor() as pool:
        cubins = list(pool.map(compile_both, _pairs(*names)))
    return {
        pair[0].name: functools.partial(_side_by_side, *pair, both, cache, rival)
        for pair, both in zip(_pairs(*names), cubins, strict=True)
    }


def race(
    problem: Problem,
    fresh: Problem,
    options: list[Json],
    batch: int = 10,
    rival: timer.Launch | None = None,
) -> list[Json]:
    """Tunes once with each set of options, and times the winners and a rival side by side."""
    kernels, rows = [], []
    for own in options:
        given: Json = {"cache": new_cache()} | own
        report = tune_once(problem, **given)
        rows.append({key: report[key] for key in ["wall", "timed", "pin"]})
        kernels.append(Kernel(problem, **given))  # from the cache, so with no idle workers
        kernels[-1].tune()
    launches: dict[str, timer.Launch] = {
        str(i): functools.partial(kernel.launch, fresh) for i, kernel in enumerate(kernels)
    }
    times = timer.microseconds(fresh, launches | ({"rival": rival} if rival else {}), batch)
    for kernel in kernels:
        kernel.close()
    return [
        row | {"us": times[str(i)], "rival_us": times.get("rival")} for i, row in enumerate(rows)
    ]


def against_exhaustive(names: list[str], cache: str) -> Json:
    """A whole space can have 100,000 builds, so each half of the axes is searched in full, with the
    other half as the default winner has it."""

    def row(problem: Problem, fresh: Problem) -> list[Json]:
        usual = {"cache": f"{cache}/{problem.name}"}
        flags = tune_once(problem, **usual)["winner"]["flags"].split()
        pins = [flag for flag in flags if not flag.startswith("-block=")]
        halves = [
            " ".join(pin for pin in pins if pin.startswith(REWRITINGS) == pins_rewritings)
            for pins_rewritings in [False, True]
        ]
        return race(
            problem, fresh, [usual, *({"budget": "exhaustive", "flags": half} for half in halves)]
        )

    return {pair[0].name: functools.partial(row, *pair) for pair in _pairs(*names)}


def gains_of_axes(names: list[str], cache: str) -> Json:
    return {
        problem.name: functools.partial(axes.gains, problem, fresh, f"{cache}/{problem.name}")
        for problem, fresh in _pairs(*names)
    }


def repeatability(runs: int) -> Json:
    short = [problems.black_scholes(1 << 19) for _ in range(2)]
    rows = {"black_scholes, 2^19 options": lambda: race(short[0], short[1], [{}] * runs, 100)}
    for pair in _pairs("nbody"):
        rows[pair[0].name] = functools.partial(race, *pair, [{}] * runs)
    return rows
