import copy
import ctypes
import sys
import types

import numpy
import pytest
from conftest import KERNELS, N, ramp
from producers import DLPack, Exchanged, Interface, address_of, fake_cupy, fake_torch, new_stream

import hone

SHAPE = hone.threads(N)


@pytest.fixture
def out():
    return hone.Buffer(numpy.zeros(N, numpy.float32))


@pytest.fixture
def x():
    return hone.Buffer(ramp())


@pytest.fixture(scope="module")
def scale(untuned):
    return untuned("scale")


@pytest.mark.parametrize("kind", [Interface, DLPack, Exchanged])
def test_array_of_each_protocol_reaches_the_kernel(scale, out, x, kind):
    scale.launch(SHAPE, kind(out), kind(x), 3.0, N)
    assert (out.read() == 3 * ramp()).all()


@pytest.mark.parametrize("kind", [DLPack, Exchanged])
def test_view_starts_at_its_offset(scale, out, x, kind):
    scale.launch(hone.threads(4), out, kind(x, first=10, count=4), 1.0, 4)
    assert list(out.read()[:5]) == [11, 12, 13, 14, 0]


def test_tensor_with_the_table_of_functions_is_read_through_it(scale, out, x):
    tensor = Exchanged(x)
    scale.launch(SHAPE, Exchanged(out), tensor, 1.0, N)
    assert tensor.streams == []


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (
            lambda x: hone.Buffer(ramp(dtype="f8")),
            "an array of float64, but the kernel takes const",
        ),
        (lambda x: Exchanged(hone.Buffer(ramp(dtype="i4"))), "an array of int32"),
        (lambda x: Exchanged(hone.Buffer(ramp(dtype="f2"))), "an array of float16"),
        (lambda x: hone.Buffer(ramp(dtype=">f4")), "an array of >f4"),
        (lambda x: ramp(), "an array in host memory"),
        (lambda x: Interface(x, data=(ramp().ctypes.data, False)), "an array in host memory"),
        (lambda x: Interface(x, shape=(N // 2,), strides=(8,)), "not contiguous"),
        (lambda x: Interface(x, shape=(32, 32), strides=(4, 128)), "not contiguous"),
        (lambda x: DLPack(x, count=N // 2, step=2), "not contiguous"),
        (lambda x: Exchanged(x, count=N // 2, step=2), "not contiguous"),
        (lambda x: Exchanged(x, device=1), "on GPU 1, but the launch goes to GPU 0"),
        (lambda x: DLPack(x, device=1), "on GPU 1, but the launch goes to GPU 0"),
        (address_of, "of the type int"),
        (lambda x: [1.0], "of the type list"),
    ],
)
def test_wrong_array_is_refused_by_its_parameters_name(scale, out, x, make, message):
    with pytest.raises(hone.ArgumentError, match=rf"argument 2 \(in\) is .*{message}"):
        scale.launch(SHAPE, out, make(x), 1.0, N)
    assert not out.read().any()


@pytest.mark.parametrize(
    "read_only",
    [lambda x: Interface(x, data=(address_of(x), True)), lambda x: DLPack(x, read_only=True)],
)
def test_read_only_array_fits_only_a_pointer_to_const(scale, out, x, read_only):
    scale.launch(SHAPE, out, read_only(x), 2.0, N)
    with pytest.raises(hone.ArgumentError, match=r"\(out\) is a read-only array"):
        scale.launch(SHAPE, read_only(out), x, 5.0, N)
    assert (out.read() == 2 * ramp()).all()


def test_array_of_addresses_fits_a_pointer_to_pointers(untuned, out, x):
    table = hone.Buffer(numpy.array([address_of(out), address_of(x)], numpy.int64))
    untuned("indirect").launch(SHAPE, table, N)
    assert (out.read() == 2 * ramp()).all()


def test_elements_are_checked_for_vectors_structs_and_small_floats():
    kernel = hone.Program.from_source("""
        #include <cuda_fp8.h>
        struct Pair { float gain; int offset; };
        __global__ void k(float4* a, float2* b, Pair* c, __nv_fp8_e4m3* d, void* e) {
          a->x = b->y + c->gain + float(*d);
        }""").kernel("k")
    floats = hone.Buffer(ramp(8))
    small = hone.Buffer(ramp(8, "u1"))
    pairs = hone.Buffer(numpy.zeros(2, "f4,i4"))
    right = [floats, hone.Buffer(ramp(2, "c8")), pairs, DLPack(small, code=10), small]
    kernel.launch(hone.threads(0), *right)
    for index, wrong, message in [
        (0, hone.Buffer(ramp(6)), "24 bytes, .* elements have 16 each"),
        (0, DLPack(floats, first=1, count=4), "not aligned to 16 bytes"),
        (0, hone.Buffer(ramp(8, "i4")), "an array of int32"),
        (1, hone.Buffer(ramp(2, "f8")), "an array of float64"),
        (2, floats, "an array of float32"),
        (2, hone.Buffer(numpy.zeros(2, "i4,f4")), "at byte 0 it has a 4-byte signed integer"),
        (3, DLPack(small, code=12), "an array of float8_e5m2"),
    ]:
        with pytest.raises(hone.ArgumentError, match=f"argument {index + 1} .*{message}"):
            kernel.launch(hone.threads(0), *right[:index], wrong, *right[index + 1 :])


def test_only_a_views_own_bytes_are_copied_for_trials(service_with):
    pool = hone.Buffer(ramp(16 << 20))
    service = service_with(max_memory=32 << 20)
    increment = hone.Program.from_file(KERNELS / "increment.cu", service=service).kernel(
        "increment"
    )
    assert increment.tune(SHAPE, Exchanged(pool, count=N), N).outcome == "tuned"
    assert increment.tune(hone.threads(4 * N), pool, 4 * N).outcome == "untuned"


def test_launch_goes_to_the_frameworks_stream_unless_one_is_named(
    scale, out, x, launches, monkeypatch
):
    theirs, named = new_stream(), new_stream()
    cupy = fake_cupy(theirs)
    monkeypatch.setattr(Exchanged, "current_stream", theirs)
    follower = DLPack(x)
    scale.launch(SHAPE, Exchanged(out), follower, 1.0, N)
    scale.launch(SHAPE, Interface(out, stream=theirs), x, 1.0, N)
    scale.launch(lambda values: SHAPE, Exchanged(out), x, 1.0, N)
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "cupy", cupy)
        scale.launch(SHAPE, cupy.ndarray(out), cupy.ndarray(x), 1.0, N)
    for stream in (named, types.SimpleNamespace(cuda_stream=named), 0):
        scale.launch(SHAPE.stream(stream), Exchanged(out), x, 1.0, N)
    streams = [int(launch["stream"].replace("(nil)", "0"), 16) for launch in launches()]
    assert streams == [theirs] * 4 + [named, named, 0]
    assert follower.streams == [theirs]


def test_raw_kernel_runs_a_cupy_program_in_cupys_stream(out, x, launches, monkeypatch):
    stream = new_stream()
    cupy = fake_cupy(stream)
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    code = 'extern "C" ' + (KERNELS / "scale.cu").read_text().replace("a * in", "GAIN * in")
    options = ("-D GAIN=a", "--std=c++17", "-rest=baseline")
    raw = hone.RawKernel(code, "scale", options)
    arguments = (cupy.ndarray(out), cupy.ndarray(x), numpy.float32(2), numpy.int32(N))
    raw((N // 128,), (128,), arguments, shared_mem=16)
    assert (out.read() == 2 * ramp()).all()
    expected = {"grid": "8x1x1", "block": "128x1x1", "shared": "16", "stream": hex(stream)}
    assert launches()[0].items() >= expected.items()
    assert "-ftz=true" in raw.kernel.tune(hone.grid(8, 128), *arguments).winner.flags


def test_later_cupy_arrays_are_checked_as_the_first(scale, out, x, launches, monkeypatch):
    stream = new_stream()
    cupy = fake_cupy(stream)
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    scale.launch(SHAPE, cupy.ndarray(out), cupy.ndarray(x), 2.0, N)
    scale.launch(SHAPE, cupy.ndarray(x), cupy.ndarray(out), 3.0, N)
    assert (x.read() == 6 * ramp()).all()
    assert launches()[-1]["stream"] == hex(stream)
    for name, value, words in [
        ("_c_contiguous", False, "not contiguous"),
        ("dtype", numpy.dtype("int32"), "an array of int32"),
        ("data", types.SimpleNamespace(ptr=address_of(x), device_id=1), "on GPU 1"),
    ]:
        odd = cupy.ndarray(x)
        setattr(odd, name, value)
        with pytest.raises(hone.ArgumentError, match=words):
            scale.launch(SHAPE, cupy.ndarray(out), odd, 2.0, N)


def test_later_numpy_scalars_are_checked_as_the_first(scale, out, x):
    for factor in (2, 0.5):
        scale.launch(SHAPE, out, x, numpy.float32(factor), numpy.int64(N))
        assert (out.read() == factor * ramp()).all()
    with pytest.raises(hone.ArgumentError, match="is 4294967296, but"):
        scale.launch(SHAPE, out, x, numpy.float32(2), numpy.int64(1 << 32))


def test_raw_kernel_launches_cooperatively_on_request(out, x, monkeypatch):
    monkeypatch.setenv("STANDIN_RULES", "scale: !cooperative -> refuse")
    code = (KERNELS / "scale.cu").read_text()
    raw = hone.RawKernel(code, "scale", ["-rest=baseline"], enable_cooperative_groups=True)
    raw((4,), (256,), (out, x, 2, N))
    assert (out.read() == 2 * ramp()).all()


def test_raw_kernel_takes_addresses_and_an_empty_grid_and_can_be_copied(out, x):
    raw = hone.RawKernel((KERNELS / "scale.cu").read_text(), "scale", ["-rest=baseline"])
    raw.compile()
    copy.deepcopy(raw)((0,), (N,), (address_of(out), numpy.uint64(address_of(x)), 2, N))
    assert (out.read() == 2 * ramp()).all()
    with pytest.raises(hone.ArgumentError, match=r"\(in\) is the address 0x400, where no GPU"):
        raw((1,), (N,), (out, N, 2, N))


def test_raw_kernel_of_a_template_takes_addresses(out, x):
    code = (KERNELS / "scale.cu").read_text().replace("float* out", "T* out")
    raw = hone.RawKernel("template <class T> " + code, "scale", ["-rest=baseline"])
    raw((1,), (N,), (out, address_of(x), 2, N))
    assert (out.read() == 2 * ramp()).all()


def test_tensor_of_an_older_pytorch_is_read_and_followed(scale, out, x, launches, monkeypatch):
    stream = new_stream()
    torch = fake_torch(stream)
    monkeypatch.setitem(sys.modules, "torch", torch)
    scale.launch(SHAPE, torch.Tensor(out), torch.Tensor(x), 2.0, N)
    scale.launch(SHAPE, ctypes.c_void_p(address_of(out)), ctypes.c_void_p(address_of(out)), 2.0, N)
    assert (out.read() == 4 * ramp()).all()
    assert [launch["stream"] for launch in launches()] == [hex(stream)] * 2
    for changes, message in [
        ({"is_cuda": False, "device": "cpu"}, "on the device cpu"),
        ({"is_contiguous": False}, "not contiguous"),
        ({"is_neg": True}, "negated view"),
        ({"data_ptr": 8, "storage_offset": 2}, "no memory of its own"),
    ]:
        with pytest.raises(hone.ArgumentError, match=message):
            scale.launch(SHAPE, out, torch.Tensor(x, **changes), 2.0, N)


def test_launch_in_another_stream_waits_for_the_arrays_own(scale, out, x):
    named, gone = SHAPE.stream(new_stream()), 0x1230
    for shape in (named, lambda values: named):
        with pytest.raises(hone.DriverError, match="wait for an array's stream"):
            scale.launch(shape, Interface(out, stream=gone), x, 1.0, N)
