"""GPU memory for programs that use no framework."""

from typing import Any

import numpy

from . import _hone


def _as_bytes(array: Any) -> Any:
    return array.reshape(-1).view(numpy.uint8)


class Buffer:
    """A copy of a NumPy array on the GPU. Its own copies wait for all the GPU's work."""

    def __init__(self, values: Any) -> None:
        array = numpy.ascontiguousarray(values)
        if array.dtype.hasobject:
            raise _hone.ArgumentError("a buffer cannot hold Python objects")
        self.shape: tuple[int, ...] = array.shape
        self.dtype = array.dtype
        self._memory = _hone.allocate(array.nbytes)
        self.write(array)

    def write(self, values: Any) -> None:
        array = numpy.ascontiguousarray(values, self.dtype)
        if array.shape != self.shape:
            raise _hone.ArgumentError(
                f"cannot write the shape {array.shape} to a buffer of {self.shape}"
            )
        self._memory.write(_as_bytes(array))

    def read(self) -> Any:
        array = numpy.empty(self.shape, self.dtype)
        self._memory.read(_as_bytes(array))
        return array

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return {
            "version": 3,
            "shape": self.shape,
            "typestr": self.dtype.str,
            "descr": self.dtype.descr,
            "data": (self._memory.address(), False),
        }
