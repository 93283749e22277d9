"""Reads the arrays and the streams of PyTorch, of CuPy, and of all that has a standard protocol."""

import ctypes
import functools
import math
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy

from . import _elements, _hone
from ._elements import Element

#: Address, bytes, device (-1 for any), element, whether it is read-only, and what keeps it alive.
#: That last is None unless the array is ready only in the order of the stream it was read for.
Array = tuple[int, int, int, Element, bool, Any]

_HOST = "an array in host memory; copy it to the GPU"
_GAPS = "an array that is not contiguous; pass a contiguous copy"
_LEGACY_STREAM = 1
_DLPACK_CUDA, _DLPACK_PINNED, _DLPACK_MANAGED = 2, 3, 13
_DLPACK_FAMILIES = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
_DLPACK_NAMES = {6: "bool", 10: "float8_e4m3fn", 12: "float8_e5m2", 14: "float8_e8m0fnu"}


class NotAnArray(Exception):
    """It says what the value is instead."""


def _is_contiguous(shape: Sequence[int], strides: Sequence[int], step: int) -> bool:
    for size, stride in zip(reversed(shape), reversed(strides), strict=True):
        if size != 1 and stride != step:
            return 0 in shape
        step *= size
    return True


@functools.cache
def _torch_element(dtype: Any) -> Element:
    return _elements.named(str(dtype).removeprefix("torch."), dtype.itemsize)


def _read_torch(tensor: Any, _stream: int) -> Array:
    if not tensor.is_cuda:
        raise NotAnArray(f"a tensor on the device {tensor.device}; copy it to the GPU")
    if tensor.layout is not sys.modules["torch"].strided or not tensor.is_contiguous():
        raise NotAnArray(_GAPS)
    if tensor.is_conj() or tensor.is_neg():
        raise NotAnArray("a conjugated or negated view; pass resolve_conj().resolve_neg() of it")
    if tensor.nbytes and tensor.data_ptr() == tensor.storage_offset() * tensor.element_size():
        raise NotAnArray("a tensor with no memory of its own; of a DTensor, pass to_local()")
    element = _torch_element(tensor.dtype)
    return tensor.data_ptr(), tensor.nbytes, tensor.get_device(), element, False, None


def read_cupy(array: Any, _stream: int) -> Array:
    # `flags` would make an object at each launch.
    if not array._c_contiguous:
        raise NotAnArray(_GAPS)
    data = array.data
    return data.ptr, array.nbytes, data.device_id, _elements.of_dtype(array.dtype), False, None


def _read_interface(array: Any, stream: int) -> Array:
    interface = array.__cuda_array_interface__
    is_struct = interface["typestr"][1] == "V" and "descr" in interface
    dtype = (
        numpy.lib.format.descr_to_dtype(interface["descr"])
        if is_struct and interface["descr"][0][0]
        else numpy.dtype(interface["typestr"])
    )
    shape, strides = interface["shape"], interface.get("strides")
    if interface.get("mask") is not None:
        raise NotAnArray("a masked array")
    if strides is not None and not _is_contiguous(shape, strides, dtype.itemsize):
        raise NotAnArray(_GAPS)
    address, is_read_only = interface["data"]
    size = math.prod(shape) * dtype.itemsize
    device = _hone.device_of(address) if size else -1
    if device is None:
        raise NotAnArray(_HOST)
    if interface.get("stream") not in (None, stream or _LEGACY_STREAM):
        _hone.synchronize(interface["stream"])
    owner = None if interface.get("stream") is None else array
    return address, size, device, _elements.of_dtype(dtype), is_read_only, owner


def _read_dlpack(array: Any, stream: int) -> Array:
    place, _ = array.__dlpack_device__()
    if place not in (_DLPACK_CUDA, _DLPACK_PINNED, _DLPACK_MANAGED):
        raise NotAnArray(_HOST)
    ordered = {} if place == _DLPACK_PINNED else {"stream": stream or _LEGACY_STREAM}
    try:
        capsule = array.__dlpack__(**ordered, max_version=(1, 1))
    except TypeError:  # the protocol's way to tell of a producer from before version 1
        capsule = array.__dlpack__(**ordered)
    address, shape, strides, code, bits, place, device, is_read_only, owner = _hone.open_capsule(
        capsule
    )
    if not _is_contiguous(shape, strides, 1):
        raise NotAnArray(_GAPS)
    name = _DLPACK_NAMES.get(code) or f"{_DLPACK_FAMILIES.get(code, 'unknown')}{bits}"
    element = _elements.named(name, max(bits // 8, 1))
    device = device if place == _DLPACK_CUDA else -1
    return address, math.prod(shape) * bits // 8, device, element, is_read_only, owner


def _read_other(value: Any, stream: int) -> Array:
    if hasattr(value, "__cuda_array_interface__"):
        return _read_interface(value, stream)
    if hasattr(value, "__dlpack__"):
        return _read_dlpack(value, stream)
    raise NotAnArray(f"of the type {type(value).__name__}")


def _torch_stream() -> int:
    native = sys.modules["torch"]._C
    # torch.cuda.current_stream() takes longer than a launch.
    return int(native._cuda_getCurrentRawStream(native._cuda_getDevice()))


def cupy_stream() -> int:
    return int(sys.modules["cupy"].cuda.get_current_stream().ptr)


def _is(kind: type, module: str, name: str) -> bool:
    return issubclass(kind, getattr(sys.modules.get(module), name, ()))


@functools.cache
def reader_for(kind: type) -> Callable[[Any, int], Array]:
    """It takes a value of that type and the launch's stream, and may raise NotAnArray."""
    if _is(kind, "torch", "Tensor"):
        return _read_torch
    return read_cupy if _is(kind, "cupy", "ndarray") else _read_other


def current_stream() -> int:
    """For a call that has no array to tell its framework by."""
    torch = sys.modules.get("torch")
    if torch is not None and torch.cuda.is_initialized():
        return _torch_stream()
    return cupy_stream() if "cupy" in sys.modules else 0


def stream_of(value: Any) -> int:
    """The stream in which the value's framework now works."""
    kind: type = type(value)
    reader = reader_for(kind)
    if reader is read_cupy:
        return cupy_stream()
    if reader is _read_torch:
        return _torch_stream() if value.is_cuda else 0
    own = getattr(value, "__cuda_array_interface__", {}).get("stream")
    return current_stream() if own is None else 0 if own == _LEGACY_STREAM else int(own)


def handle_of(stream: Any) -> int:
    """Of a stream object of any framework."""
    if hasattr(stream, "__cuda_stream__"):
        return int(stream.__cuda_stream__()[1])
    for name in ("cuda_stream", "ptr"):
        if hasattr(stream, name):
            return int(getattr(stream, name))
    if isinstance(stream, int | ctypes.c_void_p):
        return stream if isinstance(stream, int) else stream.value or 0
    raise _hone.ArgumentError(f"{stream!r} is neither a stream nor the handle of one")


def read(value: Any, use: str) -> Array:
    """Outside a launch."""
    kind: type = type(value)
    try:
        return reader_for(kind)(value, stream_of(value))
    except NotAnArray as problem:
        raise _hone.ArgumentError(f"{use} takes a GPU array, but this is {problem}") from None


def extent_of(value: Any) -> tuple[int, int]:
    return read(value, "a shape's uses() or ignores()")[:2]
