"""results.json as Markdown tables and a chart."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

from .hone import TOLERANCE, Json

TOOLS = {
    "hone": "hone, default",
    "hone_tolerance": f"hone, tolerance {TOLERANCE}",
    "kernel_tuner": "Kernel Tuner, maths flags on",
    "fast_math": "nvcc --use_fast_math",
    "cupy": "CuPy",
}
COLOURS = dict(zip(TOOLS, ["#0072b2", "#56b4e9", "#e69f00", "#8c8c8c", "#c8c8c8"], strict=True))


def _table(header: list[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [header, ["---"] + ["--:"] * (len(header) - 1), *rows]
    return "".join("| " + " | ".join(map(str, line)) + " |\n" for line in lines)


def _megabytes(count: float) -> str:
    return f"{count / 1e6:.0f}"


def _first(rows: Json) -> str:
    def line(name: str, row: Json) -> list[object]:
        report = row["report"]
        saved_us = report["baseline"]["time_us"] - report["winner"]["time_us"]
        launches = f"{round(1e6 * row['seconds'] / saved_us, -2):,.0f}" if saved_us > 0 else "never"
        times = [f"{row[key]:.2f}" for key in ["setup_seconds", "seconds"]]
        return [f"`{name}`", *times, report["compiled"], report["timed"], launches]

    medians = [f"{median(r[k] for r in rows.values()):.2f}" for k in ["setup_seconds", "seconds"]]
    header = ["kernel", "`kernel()` (s)", "first launch (s)", "compiled", "timed", "pays after"]
    return _table(
        header, [*(line(*item) for item in rows.items()), ["median", *medians, "", "", ""]]
    )


def _warm(found: Json) -> str:
    times = found["ms"].values()
    row = [
        f"{median(times):.1f}",
        f"{max(times):.1f}",
        found["loads_nvrtc"],
        found["starts_workers"],
    ]
    return _table(["median (ms)", "most (ms)", "loads NVRTC", "starts workers"], [row])


def _launch(found: Json) -> str:
    def cells(cost: Json) -> list[str]:
        ratio = cost["hone_ns"] / cost["raw_ns"]
        return [f"{cost['raw_ns']:.0f}", f"{cost['hone_ns']:.0f}", f"{ratio:.3f}"]

    header = [
        "guard",
        "raw (ns)",
        "hone (ns)",
        "ratio",
        "raw, 8 threads",
        "hone, 8 threads",
        "ratio",
    ]
    rows = [[name, *cells(row["1"]), *cells(row["8"])] for name, row in found["hone"].items()]
    return _table(header, rows) + f"\nCuPy's RawKernel, from Python: {found['cupy_ns']:.0f} ns.\n"


def _memory(rows: Json) -> str:
    keys = ["host_bytes", "data_bytes", "output_bytes", "gpu_bytes", "gpu_bytes_kept"]
    header = ["kernel", "host (MB)", "data (MB)", "outputs (MB)", "GPU (MB)", "GPU afterwards (MB)"]
    return _table(header, ([f"`{n}`", *(_megabytes(r[k]) for k in keys)] for n, r in rows.items()))


def _compiles(found: Json) -> str:
    row = [f"{found['one']:.1f}", f"{found['all']:.1f}", f"{found['all'] / found['one']:.1f}x"]
    return _table(["one worker", "all workers", "ratio"], [row])


def speedups(rows: Json, tool: str) -> dict[str, float]:
    """Over nvcc -O3, for the kernels that the tool can take."""
    return {name: r["us"]["nvcc"] / r["us"][tool] for name, r in rows.items() if tool in r["us"]}


def _tools(rows: Json) -> dict[str, str]:
    """Those that were measured."""
    return {tool: label for tool, label in TOOLS.items() if speedups(rows, tool)}


def _winners(rows: Json) -> str:
    def cell(name: str, tool: str) -> str:
        gain = speedups(rows, tool).get(name)
        return (
            f"{gain:.2f}x ({rows[name]['error'][tool]:.0e})".replace("0e+00", "0") if gain else ""
        )

    def means(title: str, among: Json) -> list[str]:
        gains = [speedups(among, tool).values() for tool in tools]
        cells = [f"{geometric_mean(g):.2f}x" if len(g) == len(among) else "" for g in gains]
        return [f"geometric mean of {title}", "", *cells]

    tools = _tools(rows)
    lines = [
        [f"`{n}`", f"{r['us']['nvcc']:.1f}", *(cell(n, t) for t in tools)] for n, r in rows.items()
    ]
    lines.append(means(f"all {len(rows)}", rows))
    common = {name: row for name, row in rows.items() if tools.keys() <= row["us"].keys()}
    if len(common) < len(rows):
        lines.append(means(f"the {len(common)} that all take", common))
    return _table(["kernel", "nvcc -O3 (us)", *tools.values()], lines)


def _axes(rows: Json) -> str:
    def line(name: str, gains: Json) -> list[str]:
        cells = [f"`{flag}` {gain:.2f}x" if gain else f"`{flag}`" for flag, gain in gains.items()]
        return [f"`{name}`", ", ".join(cells) or "the baseline wins"]

    header = ["kernel", "the winner's flags, and what each adds"]
    return _table(header, (line(*item) for item in rows.items()))


def _throughput(rows: Json) -> str:
    def line(name: str, row: Json) -> list[object]:
        own = [row[key] / row["wall"] for key in ["configurations", "timed"]]
        rates = [f"{rate:.1f}" for rate in [*own, row["checked"], row["unchecked"]]]
        return [f"`{name}`", row["configurations"], *rates, f"{own[0] / row['checked']:.1f}x"]

    header = [
        "kernel",
        "space",
        "hone",
        "distinct codes only",
        "Kernel Tuner",
        "with no check",
        "ratio",
    ]
    return _table(header, (line(*item) for item in rows.items()))


def _sooner(found: Json) -> str:
    def seconds(value: float) -> str:
        return f"{value:.1f}" if math.isfinite(value) else "not reached"

    rows = [
        [f"Kernel Tuner, {name}", seconds(row["checked"]), seconds(row["unchecked"]), ""]
        for name, row in sorted(found["strategies"].items(), key=lambda item: item[1]["checked"])
    ]
    rows.append(["Kernel Tuner, the whole space", seconds(found["brute_force_seconds"]), "", ""])
    for name, runs in found.items():
        if name.startswith("hone"):
            ratios = ", ".join(f"{run['us'] / run['rival_us']:.3f}" for run in runs)
            rows.append([name, seconds(median(run["wall"] for run in runs)), "", ratios])
    counts = (
        f"{found['within_2_percent']} of {found['configurations']} are within 2% of the best.\n\n"
    )
    return counts + _table(["tool", "seconds", "with no check", "winner / best"], rows)


def _repeat(cases: Json) -> str:
    def line(name: str, runs: list[Json]) -> list[object]:
        times = [run["us"] for run in runs]
        spread = f"{100 * (max(times) / min(times) - 1):.1f}%"
        return [
            name,
            len({r["pin"] for r in runs}),
            f"{min(times):.2f}",
            f"{max(times):.2f}",
            spread,
        ]

    header = ["kernel", "different winners", "fastest (us)", "slowest (us)", "spread"]
    return _table(header, (line(*item) for item in cases.items()))


def _scaling(found: Json) -> str:
    def tuning(row: Json) -> str:
        counts = f"{row['compiled']} compiled, {row['timed']} timed"
        return f"{row['wall']:.2f} s; {counts}; {row['speedup']:.2f}x"

    lines: dict[str, Callable[[str, Any], list[str]]] = {
        "buffers": lambda n, row: [f"`saxpy` on {_megabytes(int(n))} MB", tuning(row)],
        "space": lambda n, row: [f"`tiled_matmul`, {n} configurations", tuning(row)],
        "kernels": lambda n, ms: [f"{n} cached kernels", f"{ms:.2f} ms for each first launch"],
        "cache": lambda n, row: [
            f"`saxpy`, {n} files in the cache",
            f"{row['cold']:.2f} s, then {1e3 * row['warm']:.1f} ms",
        ],
        "long_kernel": lambda name, row: [
            f"`{name}` at {row['baseline_us'] / 1e3:.0f} ms a launch",
            tuning(row),
        ],
        "two_cores": lambda name, row: [f"`{name}` on 2 cores", tuning(row)],
    }
    rows = (lines[kind](*item) for kind, cases in found.items() for item in cases.items())
    return _table(["case", "cost"], rows)


def _exhaustive(rows: Json) -> str:
    def line(name: str, usual: Json, *halves: Json) -> list[object]:
        return [
            f"`{name}`",
            *(f"{run['us']:.1f}" for run in [usual, *halves]),
            f"{usual['us'] / min(half['us'] for half in halves):.3f}",
            sum(half["timed"] for half in halves),
            f"{sum(half['wall'] for half in halves):.1f}",
        ]

    times = ["default (us)", "all rewritings (us)", "all other axes (us)"]
    header = ["kernel", *times, "ratio", "timed", "seconds"]
    return _table(header, (line(name, *runs) for name, runs in rows.items()))


SECTIONS: dict[str, tuple[str, Callable[[Json], str]]] = {
    "winners": ("The winners: speed-up over nvcc -O3 (and error)", _winners),
    "axes": ("What each axis adds", _axes),
    "launch": ("A warm launch", _launch),
    "first": ("The first launch, with an empty cache", _first),
    "exhaustive": ("The default budget against an exhaustive search", _exhaustive),
    "warm": ("The first launch, with a warm cache", _warm),
    "throughput": ("Verified configurations a second", _throughput),
    "sooner": ("Time to a winner within 2%", _sooner),
    "compiles": ("Compiles a second", _compiles),
    "repeat": ("Repeatability", _repeat),
    "memory": ("Memory", _memory),
    "scaling": ("Scaling", _scaling),
}


def markdown(results: Json) -> str:
    text = "{gpu}; the driver {driver}; {nvrtc}; {cores} cores\n".format(**results["machine"])
    for name, (title, render) in SECTIONS.items():
        if name in results:
            text += f"\n## {title}\n\n{render(results[name])}"
    return text


def draw(results: Json, path: Path) -> None:
    if "winners" not in results:
        return
    import matplotlib
    from matplotlib.figure import Figure

    rows = results["winners"]
    names = sorted(rows, key=speedups(rows, "hone_tolerance").__getitem__, reverse=True)
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    axes = figure.subplots()
    tools = _tools(rows)
    width = 0.8 / len(tools)
    for i, (tool, label) in enumerate(tools.items()):
        gains = speedups(rows, tool)
        places = [names.index(name) + width * (i + 0.5) - 0.4 for name in gains]
        axes.bar(places, list(gains.values()), width, label=label, color=COLOURS[tool])
    axes.axhline(1, color="black", linewidth=0.6)
    axes.set_xticks(range(len(names)), names, rotation=30, ha="right")
    axes.set_ylabel("speed-up over nvcc -O3")
    axes.set_title(results["machine"]["gpu"].split(" (")[0])
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "hone"}):
        figure.savefig(path, metadata={"Date": None})
