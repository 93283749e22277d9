"""What hone costs the application, and how that grows."""

import dataclasses
import json
import os
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cupy
import numpy

from . import compilers, problems
from .hone import ROOT, Json, Kernel, call, new_cache, new_service, tune_once, workloads

GUARDS = {
    "no guard": "-rest=baseline",
    "folded scalars, aligned pointers": "-rest=baseline -fold=all -align=all",
    "pointers apart, as spans": "-rest=baseline -fold=all -restrict=all",
    "pointers apart": "-rest=baseline -fold=all -restrict=all",
}


def launch() -> Json:
    """Of a kernel that takes the GPU less time than its launch takes the host."""
    problem = problems.saxpy(256)
    spans = [a | {"span": 1024} if "pointer" in a else a for a in problem.arguments]
    function = compilers.raw_kernel(problem)
    raw = compilers.raw_request(problem, function, compilers.with_block(problem))
    rows: Json = {}
    for name, flags in GUARDS.items():
        given = dataclasses.replace(problem, arguments=spans) if "spans" in name else problem
        kernel = Kernel(given, flags=flags)
        rows[name] = {"guard": kernel.tune()["guard"]} | {
            str(threads): call("costs", raw=raw, threads=threads, **kernel.request())
            for threads in [1, 8]
        }
        kernel.close()
    arguments = (numpy.int32(256), numpy.float32(0.5), *problem.owner[2:])
    bursts = []
    for _ in range(100):
        cupy.cuda.Device().synchronize()
        start = time.perf_counter_ns()
        for _ in range(100):
            function((1,), (256,), arguments)
        bursts.append((time.perf_counter_ns() - start) / 100)
    return {"hone": rows, "cupy_ns": statistics.median(bursts)}


def in_fresh_process(*arguments: str) -> Json:
    command = [sys.executable, "-m", "compare.fresh", *arguments]
    found: Json = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return found


def memory() -> Json:
    """n-body has next to no data, so it shows what the context takes."""
    return {name: in_fresh_process("memory", new_cache(), name) for name in ["nbody", "wave"]}


def _compile_rate(jobs: int, copies: int) -> float:
    service, _ = new_service(jobs=jobs)
    request = {"service": service, "path": str(ROOT / "kernels_src/nbody.cu"), "name": "nbody"}
    pins = "-dlcm=default -prec-sqrt=true"
    start = time.perf_counter()
    with ThreadPoolExecutor(copies) as pool:
        counts = pool.map(
            lambda i: call("compiles", flags=f"{pins} -DCOPY={i}", **request), range(copies)
        )
        rate = float(sum(counts)) / (time.perf_counter() - start)
    call("drop", id=service)
    return rate


def compile_rates() -> Json:
    cores = len(os.sched_getaffinity(0))
    return {"one": _compile_rate(1, 1), "all": _compile_rate(cores, cores)}


def _first_launches_ms(count: int) -> float:
    """For each of that many kernels in one cache, all pinned."""
    base = dataclasses.replace(problems.saxpy(256), path=ROOT / "bench/kernels/numbered.cu")
    many = [dataclasses.replace(base, name=f"numbered<{i}>") for i in range(count)]
    cache = new_cache()
    service, _ = new_service(cache)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda p: tune_once(p, flags="-rest=baseline", service=service), many))
    call("drop", id=service)
    service, _ = new_service(cache)
    kernels = [Kernel(problem, flags="-rest=baseline", service=service) for problem in many]
    return 1e3 * sum(kernel.setup_seconds + kernel.launch() for kernel in kernels) / count


def _with_cache_of(files: int) -> Json:
    cache = new_cache()
    builds = Path(cache, "v1/builds")
    builds.mkdir(mode=0o700, parents=True)
    builds.parent.chmod(0o700)
    for i in range(files):
        (builds / f"{i:032x}").write_bytes(bytes(10_000))
    problem = problems.saxpy(1 << 25)
    return {name: tune_once(problem, cache=cache)["wall"] for name in ["cold", "warm"]}


def _on_two_cores(names: list[str]) -> Json:
    usual = os.sched_getaffinity(0)
    made = workloads(names, seed=1)
    os.sched_setaffinity(0, sorted(usual)[:2])
    try:
        return {problem.name: _brief(tune_once(problem)) for problem in made}
    finally:
        os.sched_setaffinity(0, usual)


def _brief(report: Json) -> Json:
    kept = {key: report[key] for key in ["wall", "speedup", "compiled", "timed", "reason"]}
    return kept | {"baseline_us": report["baseline"]["time_us"]}


def scaling(names: list[str]) -> Json:
    spaces = [problems.tiled_matmul(tiles) for tiles in [problems.TILES, problems.MANY_TILES]]
    flags = "-rest=baseline " + " ".join(f"-D{name}=auto" for name in problems.TILES)
    sizes = [1 << 25, 10 << 25]
    return {
        "buffers": lambda: {n * 8: _brief(tune_once(problems.saxpy(n))) for n in sizes},
        "space": lambda: {len(p.shapes): _brief(tune_once(p, flags=flags)) for p in spaces},
        "kernels": lambda: {count: _first_launches_ms(count) for count in [10, 100]},
        "cache": lambda: {files: _with_cache_of(files) for files in [2_000, 20_000]},
        "long_kernel": lambda: {"nbody": _brief(tune_once(problems.nbody(1 << 18)))},
        "two_cores": lambda: _on_two_cores(names),
    }
