"""Measures hone and its rivals, and writes results.json, results.md and chart.svg."""

import argparse
import json
import os
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import output
from .hone import Json, call, new_cache, new_service

SECTIONS = [
    "first",
    "warm",
    "launch",
    "memory",
    "compiles",
    "winners",
    "axes",
    "throughput",
    "sooner",
    "repeat",
    "scaling",
    "exhaustive",
]


def sections(options: argparse.Namespace) -> dict[str, Callable[[], Json]]:
    # These need CuPy, which --render does not.
    from . import costs, problems, winners

    quick = options.quick
    names = ["nbody", "matmul", "flux_struct", "wave"] if quick else call("names")
    names = options.kernels or names
    few = ["nbody"] if quick else ["wave", "nbody", "black_scholes"]
    tiles = problems.TILES | ({"BX": [16], "BY": [16]} if quick else {})
    cache = new_cache()
    own: dict[str, Callable[[], Json]] = {
        "first": lambda: winners.first_launches(names, cache),
        "warm": lambda: costs.in_fresh_process("warm", cache, *names),
        "launch": costs.launch,
        "memory": costs.memory,
        "compiles": costs.compile_rates,
        "winners": lambda: winners.side_by_side(names, cache, None),
        "axes": lambda: winners.gains_of_axes(names, cache),
        "repeat": lambda: winners.repeatability(2 if quick else 10),
        "scaling": lambda: costs.scaling(few),
        "exhaustive": lambda: winners.against_exhaustive(names, cache),
    }
    if options.no_kernel_tuner:
        return own
    from . import rivalry

    return own | {
        "winners": lambda: winners.side_by_side(names, cache, rivalry.kernel_tuner_winner),
        "throughput": lambda: rivalry.throughput(
            ["nbody"] if quick else ["nbody", "nearest_centroid", "lorenz96"]
        ),
        "sooner": lambda: rivalry.time_to_winner(tiles, 1 if quick else 9, 1 if quick else 3),
    }


def measure(options: argparse.Namespace, file: Path) -> bool:
    """A section may leave its rows as functions. It saves after each, and goes on after a failure.
    The sections that are not chosen keep their earlier results."""
    machine = call("machine", service=new_service()[0])
    results: Json = json.loads(file.read_text()) if file.exists() else {}
    results["machine"] = machine | {"cores": len(os.sched_getaffinity(0))}
    failures = 0

    def attempt(work: Any) -> Any:
        nonlocal failures
        try:
            return work() if callable(work) else work
        except Exception:
            traceback.print_exc()
            failures += 1
            return None

    for name, section in sections(options).items():
        if name in options.only:
            start = time.perf_counter()
            results.pop(name, None)
            for key, work in (attempt(section) or {}).items():
                if (row := attempt(work)) is not None:
                    results.setdefault(name, {})[key] = row
                    file.write_text(json.dumps(results, indent=1))
            print(f"{name}: {time.perf_counter() - start:.0f} s", file=sys.stderr)
    file.write_text(json.dumps(results, indent=1))
    return failures == 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/run.sh", description=__doc__)
    parser.add_argument("out", type=Path, help="the directory to write to")
    parser.add_argument(
        "--only",
        nargs="+",
        choices=SECTIONS,
        default=SECTIONS,
        metavar="SECTION",
        help=f"of {', '.join(SECTIONS)}; warm needs first",
    )
    parser.add_argument("--kernels", nargs="+", default=[], help="of those in kernels_src/")
    parser.add_argument("--quick", action="store_true", help="a few kernels, to see that it runs")
    parser.add_argument(
        "--no-kernel-tuner", action="store_true", help="leave out its column, throughput and sooner"
    )
    parser.add_argument("--render", action="store_true", help="only draw an earlier results.json")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    file = options.out / "results.json"
    succeeded = True
    if not options.render:
        with tempfile.TemporaryDirectory() as scratch:
            # Every tool starts with empty caches.
            tempfile.tempdir = scratch
            os.environ.update(CUDA_CACHE_PATH=f"{scratch}/cuda", CUPY_CACHE_DIR=f"{scratch}/cupy")
            try:
                succeeded = measure(options, file)
            except RuntimeError as error:
                print(error, file=sys.stderr)
                return 1
    results = json.loads(file.read_text())
    text = output.markdown(results)
    (options.out / "results.md").write_text(text)
    print(text)
    output.draw(results, options.out / "chart.svg")
    return 0 if succeeded else 1


if __name__ == "__main__":
    sys.exit(main())
