"""Runs the `hone` command of this package."""

import os
import signal
import sys
from pathlib import Path

from ._nvrtc import find_nvrtc


def main() -> None:
    command = Path(__file__).parent / "bin" / "hone"
    if not os.environ.get("HONE_NVRTC"):
        os.environ["HONE_NVRTC"] = find_nvrtc()
    # Python ignores it, and the command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(command, [str(command), *sys.argv[1:]])


if __name__ == "__main__":
    main()
