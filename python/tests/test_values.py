import ctypes

import numpy
import pytest
from conftest import KERNELS, N, ramp
from producers import address_of

import hone

ONE = hone.grid(1, 1)
NUMBERS = (True, -128, 2**31 - 1, 2**64 - 1, 0.5, 1e300)


class Mapping(ctypes.Structure):
    _fields_ = (("gain", ctypes.c_float), ("offset", ctypes.c_int))


@pytest.fixture(scope="module")
def echo(untuned):
    kernel = untuned("echo_numbers")

    def call(*numbers):
        out = hone.Buffer(numpy.zeros(6))
        kernel.launch(ONE, out, *numbers)
        return list(out.read())

    return call


def test_numbers_are_converted_to_the_kernels_types(echo):
    assert echo(*NUMBERS) == [float(number) for number in NUMBERS]
    others = (
        numpy.True_,
        numpy.int64(-3),
        ctypes.c_long(7),
        numpy.array(9),
        2,
        numpy.float16(0.25),
    )
    assert echo(*others) == [1, -3, 7, 9, 2, 0.25]


@pytest.mark.parametrize(
    ("index", "wrong", "message"),
    [
        (0, 2, r"\(b\) is 2, .* holds 0 to 1"),
        (1, 128, r"\(c\) is 128, .* holds -128 to 127"),
        (1, -129, r"\(c\) is -129"),
        (2, 2**31, r"\(i\) is 2147483648"),
        (2, numpy.uint32(2**31), r"\(i\) is 2147483648"),
        (2, 2**64 + 1, r"\(i\) is 18446744073709551617"),
        (2, 3.0, r"\(i\) is 3.0, but the kernel takes int"),
        (3, -1, r"\(u\) is -1"),
        (3, 2**64, r"\(u\) is 18446744073709551616"),
        (4, 1j, r"\(f\) is 1j"),
        (4, "1", r"\(f\) is of the type str"),
        (4, None, r"\(f\) is of the type NoneType"),
        (5, 10**400, r"\(d\) is 1000"),
        (5, numpy.ones(2), r"\(d\) is of the type ndarray"),
    ],
)
def test_number_that_does_not_fit_is_refused(echo, index, wrong, message):
    with pytest.raises(hone.ArgumentError, match=message):
        echo(*NUMBERS[:index], wrong, *NUMBERS[index + 1 :])


def test_count_of_arguments_is_checked(echo):
    with pytest.raises(hone.ArgumentError, match="has 2 arguments, but the kernel takes 7"):
        echo(True)


def test_wide_integer_and_half_keep_their_bits(untuned):
    out = hone.Buffer(numpy.zeros(2, numpy.int64))
    untuned("split_wide").launch(ONE, out, -(5 << 64) + 3)
    assert list(out.read()) == [3, -5]
    bits = hone.Buffer(numpy.zeros(1, numpy.uint16))
    half = untuned("echo_bits16", defines={"VALUE": "__half"}, flags="-include cuda_fp16.h")
    half.launch(ONE, bits, 1.5)
    assert bits.read().view(numpy.float16)[0] == 1.5


def test_struct_comes_from_ctypes_or_a_dtype_and_its_members_are_checked(untuned):
    affine = untuned("affine")
    out, x = hone.Buffer(ramp()), hone.Buffer(ramp())
    for mapping, offset in [(Mapping(2, 7), 7), (numpy.array([(2, 9)], "f4,i4")[0], 9)]:
        affine.launch(hone.threads(N), out, x, N, mapping)
        assert (out.read() == 2 * ramp() + offset).all()
    for wrong, message in [
        (
            numpy.array((2, 9), "f4,f4"),
            "at byte 4 it has a 4-byte floating and the kernel a 4-byte",
        ),
        (numpy.array((2, 9), "f4,i8"), r"12 bytes long, .* \(8 bytes\)"),
        ((2.0, 9), "of the type tuple"),
    ]:
        with pytest.raises(hone.ArgumentError, match=rf"\(map\) is .*{message}"):
            affine.launch(hone.threads(N), out, x, N, wrong)


def test_struct_may_hold_addresses(untuned):
    out, x = hone.Buffer(ramp()), hone.Buffer(ramp())
    dtype = numpy.dtype("u8,u8,f4", align=True)
    arrays = numpy.array((address_of(out), address_of(x), 4), dtype)
    untuned("struct_scale").launch(hone.threads(N), arrays, N)
    assert (out.read() == 4 * ramp()).all()


def test_neither_a_typed_pointer_nor_padding_hides_a_member():
    class Row(ctypes.Structure):
        _fields_ = (("data", ctypes.POINTER(ctypes.c_float)), ("sizes", ctypes.c_int * 2))

    class Weights(ctypes.Structure):
        _fields_ = (("data", ctypes.POINTER(ctypes.c_float)), ("sizes", ctypes.c_float * 2))

    kernel = hone.Program.from_source("""
        struct Row { float* data; int width, height; };
        __global__ void k(Row row) { row.data[row.width] = row.height; }""").kernel("k")
    kernel.launch(hone.threads(0), Row())
    padded = numpy.zeros((), numpy.dtype("u8,i4", align=True))
    for wrong, message in [(Weights(), "8 it has a 4-byte float"), (padded, "12 it has padding")]:
        with pytest.raises(hone.ArgumentError, match=f"at byte {message}"):
            kernel.launch(hone.threads(0), wrong)


def test_globals_are_written_and_read(service_with):
    program = hone.Program.from_file(KERNELS / "counted_scale.cu", service=service_with())
    out, x = hone.Buffer(ramp()), hone.Buffer(ramp())
    program.set_global("factor", numpy.float32(5))
    program.set_global("launches", ctypes.c_uint(40))
    program.kernel("counted_scale").launch(hone.threads(N), out, x, N)
    assert (out.read() == 5 * ramp()).all()
    assert list(program.get_global("launches", numpy.uint32)) == [41]
    with pytest.raises(hone.ArgumentError, match=r"numpy\.float32"):
        program.set_global("factor", 5.0)


@pytest.mark.parametrize(
    "make",
    [
        lambda: hone.threads(),
        lambda: hone.threads(1, 2, 3, 4),
        lambda: hone.threads(2.5),
        lambda: hone.grid((1, "2"), 32),
        lambda: hone.threads(2**70),
        lambda: hone.threads(1).shared_bytes(-1),
        lambda: hone.threads(1).key(1, 2, 3, 4, 5),
        lambda: hone.threads(1).stream("default"),
        lambda: hone.threads(1).uses(ramp()),
    ],
)
def test_wrong_shape_is_refused(make):
    with pytest.raises(hone.ArgumentError):
        make()
