"""Signals, threads, other processes and the interpreter's exit."""

import contextlib
import json
import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

from conftest import KERNELS

from hone import _output

SLOW_TRIALS = "scale: worker -> sleep=0.02"


def finish(process):
    out, err = process.communicate(timeout=60)
    assert (process.returncode, err) == (0, "")
    return out


def children_of(process):
    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [int(pid) for listing in lists for pid in listing.read_text().split()]


def is_running(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


def test_ctrl_c_ends_a_tuning_promptly_and_leaves_no_worker(script):
    process = script(
        """
        prepare(budget="exhaustive", on_progress=lambda *_: print(flush=True))
        launch()
        """,
        STANDIN_RULES=SLOW_TRIALS,
    )
    process.stdout.readline()
    workers = children_of(process)
    began = time.monotonic()
    process.send_signal(signal.SIGINT)
    _, err = process.communicate(timeout=60)
    assert err.endswith("KeyboardInterrupt\n")
    assert workers
    while any(map(is_running, workers)) and time.monotonic() < began + 5:
        time.sleep(0.01)
    assert time.monotonic() < began + 5


def test_other_threads_run_while_one_tunes_and_may_end_the_program(script):
    text = """
        import threading, time
        tuning = threading.Event()
        prepare(budget="exhaustive", log="debug", on_progress=lambda *_: tuning.set())
        thread = threading.Thread(target=launch, daemon=True)
        thread.start()
        tuning.wait()
        time.sleep(0.1)
        print(thread.is_alive())
    """
    assert finish(script(text, STANDIN_RULES=SLOW_TRIALS)) == "True\n"


def test_exit_does_not_wait_for_a_tuning_in_the_background(script):
    text = """
        import threading
        tuning = threading.Event()
        options = dict(mode="background", budget="exhaustive", log="debug")
        prepare(**options, on_progress=lambda *_: tuning.set())
        launch()
        tuning.wait()
        print(out.read()[3])
    """
    assert finish(script(text, STANDIN_RULES=SLOW_TRIALS)) == "6.0\n"


def test_last_handler_at_exit_may_still_wait_for_a_thread_that_launches(script, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import atexit\nlast = []\natexit.register(lambda: last[0]())\n"
    )
    text = """
        import sitecustomize, threading
        prepare(mode="baseline")
        go = threading.Event()
        thread = threading.Thread(target=lambda: (go.wait(), launch()), daemon=True)
        thread.start()
        sitecustomize.last.append(lambda: (go.set(), thread.join(10), print(out.read()[3])))
    """
    path = f"{tmp_path}:{os.environ.get('PYTHONPATH', '')}"
    assert finish(script(text, PYTHONPATH=path)) == "6.0\n"


def test_threads_and_processes_share_one_tuning(script):
    text = """
        import concurrent.futures, multiprocessing
        def work(_):
            prepare(flags="-rest=baseline -block=auto")
            with concurrent.futures.ThreadPoolExecutor(4) as threads:
                list(threads.map(lambda _: launch(), range(16)))
            return scale.tune(hone.threads(1024), out, x, 2.0, 1024).outcome
        if __name__ == "__main__":
            hone.Program.from_source("__global__ void k() {}").kernel("k")
            for method in ("fork", "spawn"):
                with multiprocessing.get_context(method).Pool(2, maxtasksperchild=1) as pool:
                    print(*sorted(pool.map(work, range(2), 1)))
    """
    process = script(text, PYTHONWARNINGS="ignore::DeprecationWarning")
    assert finish(process) == "cached tuned\ncached cached\n"


def test_hone_log_is_shown_where_logging_is_not_set_up(script):
    text = "prepare(flags='-rest=baseline')\nlaunch()\n"
    assert finish(script(text)) == ""
    assert script(text, HONE_LOG="info").communicate()[1].startswith("hone: ")


def test_mode_auto_leaves_stats(script):
    assert finish(script("prepare(mode='auto')\nfor _ in range(50): launch()\n")) == ""
    text = "print(hone.Service().stats()[0].kernels[0].size_classes[0].totals.launches)"
    assert finish(script(text)) == "50\n"


def test_kernel_is_compiled_and_inspected_with_no_gpu(script):
    text = f"""
        program = hone.Program.from_file({str(KERNELS / "scale.cu")!r}, flags="-rest=baseline")
        print(*(parameter.name for parameter in program.kernel("scale").signature()))
        (variant,) = program.inspect("scale", archs=["sm_80"]).variants
        print(variant.arch, variant.registers > 0)
        try:
            program.kernel("scale").launch(hone.threads(1), None, None, 1, 1)
        except hone.UnavailableError as error:
            print(str(error)[:6])
    """
    assert finish(script(text, STANDIN_NO_DEVICE="1")) == "out in a n\nsm_80 True\nno GPU\n"


def test_command_runs_from_the_package():
    command = [sys.executable, "-m", "hone", "inspect", KERNELS / "scale.cu", "--json"]
    assert "scale" in json.dumps(json.loads(subprocess.check_output(command)))


def test_long_tuning_shows_on_a_terminal_and_clears_its_line(monkeypatch):
    ours, theirs = pty.openpty()
    with open(theirs, "w") as terminal:
        monkeypatch.setattr(sys, "stderr", terminal)
        show = _output.ProgressLine()
        for now, done in [(10, 1), (10.5, 2), (12, 3), (13, 9)]:
            monkeypatch.setattr(time, "monotonic", lambda now=now: now)
            show("k", done, 9)
        monkeypatch.undo()
    # A terminal may hand its text over in pieces, and ends it with an error.
    shown = b""
    with contextlib.suppress(OSError):
        while piece := os.read(ours, 1000):
            shown += piece
    os.close(ours)
    assert shown == b"\r\x1b[Khone: tuning k: 3 of about 9 variants\r\x1b[K"
