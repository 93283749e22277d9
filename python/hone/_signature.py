"""What a kernel takes."""

import enum
from dataclasses import dataclass
from typing import Any, NamedTuple


class Kind(enum.IntEnum):
    """As hone::TypeKind."""

    UNKNOWN = 0
    BOOLEAN = 1
    SIGNED_INTEGER = 2
    UNSIGNED_INTEGER = 3
    FLOATING = 4
    HALF = 5
    BFLOAT16 = 6
    POINTER = 7
    RECORD = 8


# The library passes these whole, as it does a struct.
_WIDE_INTEGERS = {"__int128": Kind.SIGNED_INTEGER, "unsigned __int128": Kind.UNSIGNED_INTEGER}


class Part(NamedTuple):
    """Numbers or pointers of one type that lie side by side within a value."""

    offset: int
    length: int
    kind: Kind
    size: int


@dataclass(frozen=True)
class Parameter:
    """One parameter of a kernel. For a pointer, `layout` is that of one element."""

    name: str
    type: str
    kind: Kind
    size: int
    element_size: int
    layout: tuple[Part, ...]

    @classmethod
    def _of(cls, fields: tuple[Any, ...]) -> "Parameter":
        name, spelling, kind, size, element_size, layout = fields
        parts = tuple(Part(at, length, Kind(of), each) for at, length, of, each in layout)
        return cls(
            name, spelling, _WIDE_INTEGERS.get(spelling, Kind(kind)), size, element_size, parts
        )

    @property
    def is_read_only(self) -> bool:
        """Whether it is a pointer to const."""
        target = self.type.rstrip("&") if "&" in self.type else self.type.removesuffix("*")
        return target.endswith("const") or (target.startswith("const ") and target[-1] != "*")
