"""These tests run on the stand-in driver, which CTest puts on the loader's path."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy
import pytest

import hone

KERNELS = Path(__file__).parents[2] / "tests/standin/kernels"
N = 1024


def ramp(count=N, dtype=numpy.float32):
    return numpy.arange(1, count + 1, dtype=dtype)


@pytest.fixture(scope="session", autouse=True)
def _plain_environment(tmp_path_factory):
    for name in [name for name in os.environ if name.startswith("HONE_") and name != "HONE_NVRTC"]:
        del os.environ[name]
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def untuned(_plain_environment):
    """Finds a kernel of the stand-in's, which runs as its baseline."""
    service = hone.Service(hone.Settings(mode="baseline", jobs=1))

    def find(name, **options):
        path = KERNELS / f"{name}.cu"
        return hone.Program.from_file(path, service=service, **options).kernel(name)

    return find


@pytest.fixture
def service_with(tmp_path):
    def make(**settings):
        defaults = {"flags": "-rest=baseline -block=auto", "cache_dirs": tmp_path / "cache"}
        return hone.Service(hone.Settings(**defaults | settings))

    return make


@pytest.fixture
def launches(tmp_path, monkeypatch):
    """Gives this process's launches so far, as the fields of the stand-in's log."""
    log = tmp_path / "launches"
    log.touch()
    monkeypatch.setenv("STANDIN_LAUNCH_LOG", str(log))

    def read():
        lines = log.read_text().splitlines()
        fields = (dict(word.split("=") for word in line.split()) for line in lines)
        return [launch for launch in fields if launch["pid"] == str(os.getpid())]

    return read


@pytest.fixture
def script(tmp_path):
    """Starts a new interpreter, in which `scale`, `out` and `x` are ready for `launch()`."""
    prelude = f"""
        import hone, numpy
        def prepare(**settings):
            global scale, out, x
            service = hone.Service(hone.Settings(**settings))
            program = hone.Program.from_file({str(KERNELS / "scale.cu")!r}, service=service)
            scale = program.kernel("scale")
            out, x = (hone.Buffer(numpy.arange({N}, dtype="f4")) for _ in range(2))
        def launch():
            scale.launch(hone.threads({N}), out, x, 2.0, {N})
    """

    def start(text, **variables):
        path = tmp_path / "script.py"
        path.write_text(textwrap.dedent(prelude) + textwrap.dedent(text))
        environment = os.environ | {"HONE_CACHE_DIR": str(tmp_path / "cache")} | variables
        return subprocess.Popen(
            [sys.executable, path],
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return start
