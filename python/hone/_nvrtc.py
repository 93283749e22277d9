"""Finds the NVRTC that belongs to this Python environment."""

import importlib.util
import os
import re
from pathlib import Path


def find_nvrtc() -> str:
    """A value for HONE_NVRTC. An empty one leaves the search to the library."""
    # Of several wheels in a directory, the library takes the newest that the driver can use.
    wheels = importlib.util.find_spec("nvidia")
    for directory in map(Path, (wheels and wheels.submodule_search_locations) or []):
        if any(directory.glob("*/lib/libnvrtc.so.[0-9][0-9]")):
            return str(directory.parent)
    maps = os.fsdecode(Path("/proc/self/maps").read_bytes())
    loaded = re.search(r" (/.*/libnvrtc\.so[.0-9]*)$", maps, re.MULTILINE)
    return loaded[1] if loaded else ""
