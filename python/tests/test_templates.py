import numpy
import pytest
from conftest import N, ramp

import hone
from hone._templates import Template

SOURCE = """
#define RESTRICT __restrict__
// template <class Old> __global__ void scale(Old* p) {}
template <typename Number> __device__ Number twice(Number x) { return 2 * x; }
template <typename T, class Size, int Unroll = 4>
__global__ void __launch_bounds__(256) scale(T* RESTRICT out, T const* in, T a, Size n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a * in[i];
}"""


def test_types_come_from_the_arrays_and_the_numbers(service_with):
    scale = hone.Program.from_source(SOURCE, service=service_with(mode="baseline")).kernel("scale")
    out, x = hone.Buffer(ramp()), hone.Buffer(ramp())
    scale.launch(hone.threads(N), out, x, 3, N)
    assert (out.read() == 3 * ramp()).all()
    doubles = hone.Buffer(ramp(dtype="f8"))
    report = scale.tune(hone.threads(0), None, doubles, 3, numpy.uint64(N))
    assert report.kernel == "scale<double, unsigned long long>"
    with pytest.raises(hone.ArgumentError, match=r"\(in\) is an array of float64"):
        scale.launch(hone.threads(N), out, doubles, 3, N)


@pytest.mark.parametrize(
    "source",
    [
        "template <class Sum> __global__ void k(float* p) {}",
        "template <int Tile> __global__ void k(float* p) {}",
        "template <class T> __global__ void k(Pair<T, T>* p, T** q, T s) {}",
        "template <class T> __global__ void k(T* p) {} template <class T> __global__ void k(T) {}",
        "template <class T> __device__ void f(T* p) {} __global__ void k(float* p) {}",
    ],
)
def test_what_a_launch_cannot_tell_is_not_guessed(source):
    assert Template.find(source, "k") is None


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("latin-1", "\n"), ("utf-8", "\r")],
)
def test_template_is_found_however_its_file_is_saved(tmp_path, encoding, line_end):
    path = tmp_path / "my café.cu"
    path.write_text(
        "// café\ntemplate <class T>\n__global__ void k(T* p) {}\n", encoding, None, line_end
    )
    kernel = hone.Program.from_file(path).kernel("k")
    assert kernel.tune(hone.threads(0), hone.Buffer(ramp())).kernel == "k<float>"


def test_linked_template_takes_its_defaults_and_runs_in_clusters(
    service_with, tmp_path, monkeypatch
):
    monkeypatch.setenv("STANDIN_RULES", "scale: cluster!=2 -> refuse")
    other = tmp_path / "other.cu"
    other.write_text("__device__ float times(float a, float b) { return a * b; }")
    source = f"""__device__ float times(float, float);
        template <class T> __global__ void scale(T* out, const T* in, T a = 3, int n = {N}) {{
          const int i = blockIdx.x * blockDim.x + threadIdx.x;
          if (i < n) out[i] = times(a, in[i]);
        }}"""
    service = service_with(mode="baseline")
    scale = hone.Program.from_source(source, link_files=[other], service=service).kernel("scale")
    out, x = hone.Buffer(ramp()), hone.Buffer(ramp())
    scale.launch(hone.grid(4, 256).cluster(2), out, x)
    assert (out.read() == 3 * ramp()).all()
