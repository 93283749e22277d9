"""A kernel, or a template of kernels."""

from collections.abc import Callable
from typing import Any

from . import _hone
from ._converter import Converter
from ._report import Report
from ._signature import Parameter
from ._templates import Template

#: A value for each user parameter: an integer, or else its text.
Values = dict[str, Any]
ShapeSource = _hone.Shape | Callable[[Values], _hone.Shape]


class Kernel:
    """A kernel of a Program, as `Program.kernel` gives it. It is thread-safe."""

    def __init__(
        self, name: str, make: Callable[[str], _hone.Kernel], template: Template | None = None
    ) -> None:
        self.name = name
        self._make = make
        self._template = template
        self._converters: list[Converter] = []
        self._acts_as_cupy = False
        self._only = None if template else self._made(name)
        self._instances = {name: self._only} if self._only else {}

    def _made(self, name: str) -> _hone.Kernel:
        native = self._make(name)
        converter = Converter(name, [Parameter._of(fields) for fields in native.signature()])
        converter.acts_as_cupy = self._acts_as_cupy
        native.set_converter(converter)
        self._converters.append(converter)
        return native

    def _acting_as_cupy(self) -> "Kernel":
        self._acts_as_cupy = True
        for converter in self._converters:
            converter.acts_as_cupy = True
        return self

    def _instance(self, arguments: tuple[Any, ...]) -> _hone.Kernel:
        assert self._template is not None
        name = self._template.instance_for(arguments)
        if name not in self._instances:
            self._instances.setdefault(name, self._made(name))
        return self._instances[name]

    def launch(self, shape: ShapeSource, *arguments: Any) -> None:
        """Launches it once. The first launch of a problem size tunes, unless the cache knows it."""
        (self._only or self._instance(arguments)).launch(shape, arguments)

    def tune(self, shape: ShapeSource, *arguments: Any) -> Report:
        """Makes the choice that `launch` would, or gives the one that is made. Launches nothing."""
        return Report._of((self._only or self._instance(arguments)).tune(shape, arguments))

    def retune(self) -> None:
        """Has each size class tuned anew at its next launch, whatever the cache holds."""
        for instance in list(self._instances.values()):
            instance.retune()

    def take_over(self) -> bool:
        """Loads the winners that are ready in the background. True if there was one."""
        taken = [instance.take_over() for instance in list(self._instances.values())]
        return any(taken)

    def signature(self) -> list[Parameter]:
        if self._only is None:
            raise _hone.ArgumentError(
                f"{self.name} is a template; name an instance, such as {self.name}<float>"
            )
        return [Parameter._of(fields) for fields in self._only.signature()]

    def __repr__(self) -> str:
        return f"<hone.Kernel {self.name}>"
