"""The one timer for every tool's winner: CUDA graphs between events, which no tuner here uses."""

import statistics
from collections.abc import Callable

import cupy

from .hone import Problem
from .problems import outputs

Launch = Callable[[int], object]  # takes a stream

ROUNDS = 11


def microseconds(
    problem: Problem, launches: dict[str, Launch], batch: int = 10
) -> dict[str, float]:
    """For one launch of each. They take turns, and each turn starts from the same data."""
    arrays = outputs(problem)
    saved = [array.copy() for array in arrays]
    cupy.cuda.Device().synchronize()
    times: dict[str, list[float]] = {name: [] for name in launches}
    with cupy.cuda.Stream(non_blocking=True) as stream:
        graphs = {}
        for name, launch in launches.items():
            stream.begin_capture()
            for _ in range(batch):
                launch(stream.ptr)
            graphs[name] = stream.end_capture()
        start, end = cupy.cuda.Event(), cupy.cuda.Event()
        for _ in range(ROUNDS):
            for name, graph in graphs.items():
                graph.launch(stream)  # keeps the GPU busy while the rest is queued
                start.record(stream)
                graph.launch(stream)
                end.record(stream)
                for array, before in zip(arrays, saved, strict=True):
                    array[...] = before
                stream.synchronize()
                times[name].append(1e3 * cupy.cuda.get_elapsed_time(start, end) / batch)
    return {name: statistics.median(values) for name, values in times.items()}


def results(problem: Problem, launch: Launch) -> list[cupy.ndarray]:
    """What one launch writes. The problem's data stays as it was."""
    arrays = outputs(problem)
    saved = [array.copy() for array in arrays]
    launch(0)
    written = [array.copy() for array in arrays]
    for array, before in zip(arrays, saved, strict=True):
        array[...] = before
    return written


def error(found: list[cupy.ndarray], reference: list[cupy.ndarray]) -> float:
    """The largest |difference| / (|reference| + rms); NaN if there is one."""
    worst = []
    for actual, expected in zip(found, reference, strict=True):
        wide = expected.astype("float64")
        worst.append((abs(actual - wide) / (abs(wide) + cupy.sqrt((wide * wide).mean()))).max())
    return float(cupy.stack(worst).max())
