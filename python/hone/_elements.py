"""The types of arrays' elements and of structs, and whether they fit a kernel's."""

import ctypes
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy

from ._signature import Kind, Parameter, Part

_KINDS = {"bool": Kind.BOOLEAN, "int": Kind.SIGNED_INTEGER, "uint": Kind.UNSIGNED_INTEGER}
_WORDS = (Kind.SIGNED_INTEGER, Kind.UNSIGNED_INTEGER, Kind.POINTER)
_SMALL_FLOAT = re.compile(r"__nv_fp\d(?:x\d)?_(e\dm\d)")


@dataclass(frozen=True, eq=False)
class Element:
    """There is one object for each type. Of a small float, only the name tells the format."""

    name: str
    size: int
    layout: tuple[Part, ...]
    cuda_type: str | None = None


@functools.cache
def named(name: str, size: int) -> Element:
    """Of a type that is named as in NumPy or PyTorch, such as "bfloat16"."""
    family = name.rstrip("0123456789")
    if family in _KINDS:
        word = {1: "char", 2: "short", 4: "int", 8: "long long"}.get(size, "__int128")
        spelling = {"bool": "bool", "uint": f"unsigned {word}"}.get(family, word)
        spelling = "signed char" if name == "int8" else spelling
        return Element(name, size, (Part(0, 1, _KINDS[family], size),), spelling)
    if family == "bfloat":
        return Element(name, size, (Part(0, 1, Kind.BFLOAT16, size),), "__nv_bfloat16")
    if family in ("float", "complex"):
        each = size if family == "float" else size // 2
        kind = Kind.HALF if each == 2 else Kind.FLOATING
        real = {2: "__half", 4: "float", 8: "double"}.get(each) if family == "float" else None
        return Element(name, size, (Part(0, size // each, kind, each),), real)
    return Element(name, size, ())


@functools.cache
def of_dtype(dtype: Any) -> Element:
    """Of a NumPy dtype, structured or not."""
    if dtype.hasobject or not dtype.isnative or dtype.kind in "SUMm":
        return Element(str(dtype), dtype.itemsize, ())
    if dtype.names is None and dtype.subdtype is None:
        is_bytes = dtype.kind == "V" and dtype.name.startswith("void")
        bytes_only = (Part(0, dtype.itemsize, Kind.UNKNOWN, 1),)
        return (
            Element(dtype.name, dtype.itemsize, bytes_only)
            if is_bytes
            else named(dtype.name, dtype.itemsize)
        )
    return Element(f"struct ({dtype.itemsize} bytes)", dtype.itemsize, tuple(_parts(dtype, 0)))


def _parts(dtype: Any, offset: int) -> Iterator[Part]:
    if dtype.subdtype is not None:
        for at in range(0, dtype.itemsize, dtype.base.itemsize):
            yield from _parts(dtype.base, offset + at)
    elif dtype.names is not None:
        for name in dtype.names:
            member, at = dtype.fields[name][:2]
            yield from _parts(member, offset + at)
    else:
        layout = of_dtype(dtype).layout or (Part(0, 1, Kind.RECORD, dtype.itemsize),)
        yield from (part._replace(offset=offset + part.offset) for part in layout)


def _are_alike(given: Part, wanted: Part) -> bool:
    """As in C++, the sign is ignored, and a pointer matches an integer of its size."""
    if Kind.UNKNOWN in (given.kind, wanted.kind):
        return True
    kinds_agree = given.kind == wanted.kind or (given.kind in _WORDS and wanted.kind in _WORDS)
    is_in_step = (given.offset - wanted.offset) % wanted.size == 0
    return kinds_agree and given.size == wanted.size and is_in_step


@functools.lru_cache(maxsize=256)
def find_clash(layout: tuple[Part, ...], parameter: Parameter) -> str | None:
    """Where the members of a value of the parameter's size differ from the kernel's."""
    for given in layout:
        for wanted in parameter.layout:
            start = max(given.offset, wanted.offset)
            end = min(part.offset + part.length * part.size for part in (given, wanted))
            if start < end and not _are_alike(given, wanted):
                return f"at byte {start} it has {_text(given)} and the kernel {_text(wanted)}"
    held = {at for part in layout for at in _bytes_of(part)}
    for wanted in parameter.layout:
        if wanted.kind != Kind.UNKNOWN and (missing := set(_bytes_of(wanted)) - held):
            return f"at byte {min(missing)} it has padding and the kernel {_text(wanted)}"
    return None


def _bytes_of(part: Part) -> range:
    return range(part.offset, part.offset + part.length * part.size)


def _text(part: Part) -> str:
    return f"a {part.size}-byte {part.kind.name.lower().replace('_', ' ')}"


def misfit(element: Element, parameter: Parameter) -> str | None:
    """None if a pointer takes arrays of those elements. Otherwise any detail of why not.

    Numbers also make up a struct of only such numbers, as floats do a float4.
    """
    if (small := _SMALL_FLOAT.search(parameter.type)) and parameter.type.count("*") == 1:
        is_same = re.fullmatch(rf"float\d_{small[1]}(fn|fnu|fn_x2)?", element.name)
        return None if is_same or element.name == "uint8" else ""
    if parameter.element_size == 0:
        return None
    if not element.layout:
        return ""
    if element.size == parameter.element_size:
        clash = find_clash(element.layout, parameter)
        return clash and (f": {clash}" if element.name.startswith("struct") else "")
    if len(element.layout) == 1 and parameter.element_size % element.size == 0:
        (each,) = element.layout
        whole = each._replace(length=parameter.element_size // each.size)
        return find_clash((whole,), parameter) and ""
    return ""


def of_value(value: Any) -> tuple[bytes, tuple[Part, ...]]:
    """The bytes and the members of a NumPy value, or of a ctypes struct or array."""
    if isinstance(value, numpy.ndarray | numpy.generic):
        dtype = numpy.dtype((value.dtype, (value.size,)))
        return value.tobytes(), of_dtype(dtype).layout
    kind: type = type(value)
    return bytes(value), of_dtype(_dtype_of(kind)).layout


@functools.cache
def _dtype_of(kind: Any) -> Any:
    """Of a ctypes type. NumPy alone refuses any that holds a typed pointer or a bit-field."""
    size = ctypes.sizeof(kind)
    if issubclass(kind, ctypes._Pointer | ctypes.c_char_p):
        return numpy.dtype(numpy.uintp)
    if issubclass(kind, ctypes.Array):
        return numpy.dtype((_dtype_of(kind._type_), (kind._length_,)))
    if issubclass(kind, ctypes._SimpleCData):
        return numpy.dtype("i1" if kind is ctypes.c_char else kind)
    members = [member for base in kind.__mro__ for member in vars(base).get("_fields_", ())]
    if issubclass(kind, ctypes.Union) or any(len(member) == 3 for member in members):
        return numpy.dtype((numpy.void, size))
    return numpy.dtype(
        {
            "names": [name for name, _ in members],
            "formats": [_dtype_of(member) for _, member in members],
            "offsets": [getattr(kind, name).offset for name, _ in members],
            "itemsize": size,
        }
    )
