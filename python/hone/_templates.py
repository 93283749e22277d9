"""Deduces a kernel template's arguments from those of a launch."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy

from . import _arrays, _elements
from ._hone import ArgumentError

_COMMENTS = re.compile(r"//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_DECLARATION = r"\btemplate\s*<([^;{}]*?)>(?:[\w\s]|\([^;{}]*?\))*?\bNAME\s*\(([^;{}]*)\)\s*{"
_QUALIFIERS = re.compile(r"\b(const|volatile|__restrict__|__restrict|__grid_constant__)\b")


def _split(text: str) -> list[str]:
    """At the commas outside any bracket."""
    pieces, depth = [""], 0
    for letter in text:
        depth += (letter in "(<[{") - (letter in ")>]}")
        if letter == "," and depth == 0:
            pieces.append("")
        else:
            pieces[-1] += letter
    return pieces


class _Source(NamedTuple):
    """The arguments of a launch that tell one type: the first of them that is not None."""

    indices: tuple[int, ...]
    are_arrays: bool


def _source_of(argument: str, parameters: list[str]) -> _Source | None:
    typename = re.match(r"\s*(?:typename|class)\s+(\w+)\s*(=|$)", argument)
    if typename is None:
        return None

    def having(pattern: str) -> tuple[int, ...]:
        return tuple(i for i, text in enumerate(parameters) if re.fullmatch(pattern, text, re.S))

    name = typename[1]
    if arrays := having(rf"\s*{name}\b\s*(\*[\w\s]*|\w*\s*\[\]\s*)"):
        return _Source(arrays, True)
    # A Python number has no type of its own, so it must not decide for a T** or a Pair<T>.
    values = having(rf"\s*{name}\b[\w\s]*")
    return _Source(values, False) if values and values == having(rf".*\b{name}\b.*") else None


@dataclass(frozen=True)
class Template:
    name: str
    sources: tuple[_Source, ...]
    parameters: int

    @classmethod
    def find(cls, source: str, name: str) -> "Template | None":
        """None unless the source has one such template, and a launch can tell all it needs."""
        if not re.fullmatch(r"[\w:]+", name):
            return None
        declaration = _DECLARATION.replace("NAME", name.rpartition("::")[2])
        declared = re.finditer(declaration, _COMMENTS.sub(" ", source))
        found = [match for match in declared if "__global__" in match[0]]
        if len(found) != 1:
            return None
        parameters = _split(_QUALIFIERS.sub(" ", found[0][2]))
        arguments = _split(found[0][1])
        sources = [_source_of(argument, parameters) for argument in arguments]
        while sources and sources[-1] is None and "=" in arguments[len(sources) - 1]:
            sources.pop()
        known = tuple(source for source in sources if source is not None)
        return cls(name, known, len(parameters)) if len(known) == len(sources) else None

    def instance_for(self, arguments: tuple[Any, ...]) -> str:
        # The rest may have defaults.
        needed = max((source.indices[0] + 1 for source in self.sources), default=0)
        if not needed <= len(arguments) <= self.parameters:
            raise ArgumentError(
                f"{self.name} takes {self.parameters} arguments, but got {len(arguments)}"
            )
        types = (self._type_of(source, arguments) for source in self.sources)
        return f"{self.name}<{', '.join(types)}>"

    def _type_of(self, source: _Source, arguments: tuple[Any, ...]) -> str:
        given = (i for i in source.indices if i < len(arguments) and arguments[i] is not None)
        index = next(given, source.indices[0])
        value = arguments[index]
        subject = f"argument {index + 1} of {self.name}"
        if source.are_arrays:
            spelling = _arrays.read(value, subject)[3].cuda_type
        elif isinstance(value, numpy.generic):
            spelling = _elements.of_dtype(value.dtype).cuda_type
        else:
            spelling = {bool: "bool", int: "int", float: "double"}.get(type(value))
        if spelling is None:
            raise ArgumentError(
                f"{subject} does not tell the template's type; name an instance, such as "
                f"{self.name}<float2>"
            )
        return spelling
