"""Measurements that need a process of their own: fresh.py warm|memory CACHE NAME..."""

import json
import os
import re
import sys
import threading
import time
from pathlib import Path

from .hone import Json, Kernel, call, workloads


def _status_bytes(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def _has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def warm(cache: str, names: list[str]) -> Json:
    """From making the Service to the return of the first launch."""
    milliseconds, kernels = {}, []
    for problem in workloads(names, seed=1):
        kernels.append(Kernel(problem, cache=f"{cache}/{problem.name}"))
        milliseconds[problem.name] = 1e3 * (kernels[-1].setup_seconds + kernels[-1].launch())
        if not kernels[-1].tune()["from_cache"]:
            raise RuntimeError(f"{problem.name} was not in the cache")
        time.sleep(0.01)  # or the next load would wait for this kernel
    has_nvrtc = "libnvrtc" in Path("/proc/self/maps").read_text()
    return {"ms": milliseconds, "loads_nvrtc": has_nvrtc, "starts_workers": _has_children()}


def memory(cache: str, names: list[str]) -> Json:
    """The most that one tuning adds, as sampled every 5 ms."""
    (problem,) = workloads(names, seed=1)
    free, resident = [call("free")], [_status_bytes("VmRSS")]
    done = threading.Event()

    def watch() -> None:
        while not done.wait(0.005):
            free.append(call("free"))
            resident.append(_status_bytes("VmRSS"))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        Kernel(problem, cache=cache).launch()
    finally:
        done.set()
        watcher.join()
    sizes = [(a["count"] * int(a["type"][-2:]) // 8, a["is_output"]) for a in problem.arrays]
    return {
        "host_bytes": max(resident) - resident[0],
        "gpu_bytes": free[0] - min(free),
        "gpu_bytes_kept": free[0] - call("free"),
        "data_bytes": sum(size for size, _ in sizes),
        "output_bytes": sum(size for size, is_output in sizes if is_output),
    }


if __name__ == "__main__":
    print(json.dumps({"warm": warm, "memory": memory}[sys.argv[1]](sys.argv[2], sys.argv[3:])))
