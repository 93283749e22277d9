"""Converts or refuses the arguments that are not plain numbers or tensors."""

import contextlib
import ctypes
import numbers
import re
import sys
from typing import Any, NoReturn

import numpy

from . import _arrays, _elements
from ._hone import ArgumentError, device_of
from ._signature import Kind, Parameter

_VECTOR = re.compile(
    r"\b(u?(char|short|int|long|longlong)|float|double|__half|__nv_bfloat16)[24]\b"
)
_CTYPES_STRUCTS = (ctypes.Structure, ctypes.Union, ctypes.Array)


class Converter:
    """For one kernel. The extension calls it, and `index` counts from 0."""

    def __init__(self, kernel: str, parameters: list[Parameter]) -> None:
        self._parameters = parameters
        #: A pointer then takes an integer or a MemoryPointer, which go with CuPy's stream.
        self.acts_as_cupy = False
        self._text = f"{kernel}({', '.join(p.type for p in parameters)})"
        # For each parameter, the elements that fit it one for one.
        self._fitting: list[set[_elements.Element]] = [set() for _ in parameters]
        #: What has fitted each parameter, so that the extension can read the like by itself: a
        #: NumPy scalar's type, or a CuPy array's with its dtype, item size and stream's getter.
        self.fits: list[tuple[Any, ...]] = [(None,)] * len(parameters)

    def stream_of(self, value: Any) -> int:
        if self.acts_as_cupy and "cupy" in sys.modules:
            return _arrays.cupy_stream()
        return _arrays.stream_of(value)

    def refuse_count(self, count: int) -> NoReturn:
        raise ArgumentError(
            f"{self._text}: the launch has {count} argument{'' if count == 1 else 's'}, "
            f"but the kernel takes {len(self._parameters)}"
        )

    def refuse_device(self, index: int, device: int, current: int) -> NoReturn:
        raise ArgumentError(
            f"{self._subject(index)} is on GPU {device}, but the launch goes to GPU {current}; "
            "move it there, or make its GPU the current one"
        )

    def _subject(self, index: int) -> str:
        name = self._parameters[index].name
        return f"{self._text}: argument {index + 1}{f' ({name})' if name else ''}"

    def _refuse(self, index: int, given: str, detail: str = "") -> NoReturn:
        wanted = self._parameters[index].type
        raise ArgumentError(
            f"{self._subject(index)} is {given}, but the kernel takes {wanted}{detail}"
        ) from None

    def array(self, index: int, value: Any, stream: int) -> _arrays.Array:
        kind: type = type(value)
        read = _arrays.reader_for(kind)
        try:
            array = read(value, stream)
        except _arrays.NotAnArray as problem:
            given, _, advice = str(problem).partition(";")
            self._refuse(index, given, advice and f";{advice}")
        if array[4] or array[3] not in self._fitting[index]:
            self._check(index, array)
        if read is _arrays.read_cupy and array[3] in self._fitting[index]:
            current_stream = sys.modules["cupy"].cuda.get_current_stream
            self.fits[index] = kind, value.dtype, value.dtype.itemsize, current_stream
        return array

    def address(self, index: int, value: Any) -> int | None:
        """None for what is not a bare address."""
        if isinstance(value, ctypes.c_void_p):
            address = value.value or 0
        elif self.acts_as_cupy and isinstance(value, int | numpy.integer):
            address = int(value)
        elif self.acts_as_cupy and type(value).__name__ == "MemoryPointer":
            address = value.ptr
        else:
            return None
        if address and device_of(address) is None:
            self._refuse(index, f"the address {address:#x}, where no GPU has memory")
        return address

    def _check(self, index: int, array: _arrays.Array) -> None:
        address, size, _, element, is_read_only, _ = array
        parameter = self._parameters[index]
        if (detail := _elements.misfit(element, parameter)) is not None:
            self._refuse(index, f"an array of {element.name}", detail)
        if is_read_only and not parameter.is_read_only:
            self._refuse(index, "a read-only array", "; copy it, or declare the parameter const")
        each = parameter.element_size
        if each <= element.size:
            self._fitting[index].add(element)
        elif size % each != 0:
            self._refuse(index, f"an array of {size} bytes", f", whose elements have {each} each")
        elif _VECTOR.search(parameter.type) and address % (alignment := min(each, 16)) != 0:
            self._refuse(index, f"a view that is not aligned to {alignment} bytes")

    def value(self, index: int, value: Any) -> float | bytes:
        """A float is for the library to round. Bytes are passed as they are."""
        parameter = self._parameters[index]
        if parameter.kind == Kind.RECORD:
            return self._struct(index, value)
        is_real = parameter.kind == Kind.FLOATING
        if isinstance(value, (numpy.float32, numpy.float64) if is_real else numpy.integer):
            self.fits[index] = (type(value),)
        number = value.value if isinstance(value, ctypes._SimpleCData) else value
        if type(value).__name__ in ("TextureObject", "SurfaceObject"):  # CuPy's
            number = value.ptr
        if isinstance(number, numpy.ndarray | numpy.generic) and number.ndim == 0:
            number = number.item()
        if parameter.kind in (Kind.FLOATING, Kind.HALF, Kind.BFLOAT16):
            if isinstance(number, numbers.Real):
                with contextlib.suppress(OverflowError):
                    return float(number)
        elif isinstance(number, numbers.Integral):
            return self._integer(index, int(number))
        is_number = isinstance(number, numbers.Number)
        self._refuse(index, repr(number) if is_number else f"of the type {type(value).__name__}")

    def _integer(self, index: int, number: int) -> bytes:
        parameter = self._parameters[index]
        is_signed = parameter.kind == Kind.SIGNED_INTEGER
        bits = 1 if parameter.kind == Kind.BOOLEAN else 8 * parameter.size
        lowest = -(1 << (bits - 1)) if is_signed else 0
        highest = lowest + (1 << bits) - 1
        if not lowest <= number <= highest:
            self._refuse(index, str(number), f", which holds {lowest} to {highest}")
        return number.to_bytes(parameter.size, sys.byteorder, signed=is_signed)

    def _struct(self, index: int, value: Any) -> bytes:
        parameter = self._parameters[index]
        if type(value) is complex and parameter.size in (8, 16):
            value = numpy.array(value, f"c{parameter.size}")
        if not isinstance(value, (numpy.ndarray, numpy.generic, *_CTYPES_STRUCTS)):
            advice = "; make it with a structured dtype or with ctypes"
            self._refuse(index, f"of the type {type(value).__name__}", advice)
        data, layout = _elements.of_value(value)
        if len(data) != parameter.size:
            advice = "; a dtype needs align=True" if len(data) < parameter.size else ""
            self._refuse(index, f"{len(data)} bytes long", f" ({parameter.size} bytes){advice}")
        if clash := _elements.find_clash(layout, parameter):
            self._refuse(index, "another struct", f": {clash}")
        return data
