"""Where a Service's log and progress go."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable

logger = logging.getLogger("hone")

_QUIET_SECONDS = 1.0


def log_sink(log_format: str) -> Callable[[str, str, str], None] | None:
    """None leaves the log to the library, for a user who asks for it and has set up no logging."""
    if os.environ.get("HONE_LOG") and not logger.hasHandlers():
        return None
    is_json = (os.environ.get("HONE_LOG_FORMAT") or log_format) == "json"

    def write(level: str, message: str, json: str) -> None:
        logger.log(getattr(logging, level.upper()), "%s", json if is_json else message)

    return write


class ProgressLine:
    """Shows on a terminal how far a long tuning in the main thread has come."""

    def __init__(self) -> None:
        self._began = self._last = -float("inf")
        self._done = 0
        self._is_shown = False

    def __call__(self, kernel: str, done: int, total: int) -> None:
        if threading.current_thread() is not threading.main_thread():
            return
        now = time.monotonic()
        if self._began < 0 or done < self._done:
            self._began = now
        self._done = done
        if done == total:
            self._began = -float("inf")
            if self._is_shown:
                self._write("")
        elif now - self._began > _QUIET_SECONDS and now - self._last > 0.1:
            self._last = now
            self._write(f"hone: tuning {kernel[:40]}: {done} of about {total} variants")

    def _write(self, text: str) -> None:
        if sys.stderr is not None and sys.stderr.isatty():
            print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)
            self._is_shown = bool(text)
