"""Frozen dataclasses that are quicker to make. A round makes over a dozen."""

from dataclasses import MISSING, dataclass, fields
from functools import update_wrapper
from typing import Any, TypeVar, cast, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def frozen(cls: type[T]) -> type[T]:
    """`dataclass(frozen=True, slots=True)`, for a class whose `__init__` only stores arguments.

    To get past the ban on assignment, the usual `__init__` looks each slot up by name. This one
    has the slots' setters at hand, which takes a third or more off its time. Like the usual one,
    it is written out as source: a loop over the fields would cost more than it saves.
    """
    made: Any = dataclass(frozen=True, slots=True)(cls)
    is_plain = all(f.init and not f.kw_only and f.default_factory is MISSING for f in fields(made))
    if not is_plain or hasattr(cls, "__post_init__"):
        raise TypeError(f"{cls.__name__} needs the usual dataclass")
    names = [field.name for field in fields(made)]
    scope = {f"set_{name}": getattr(made, name).__set__ for name in names}
    body = "; ".join(f"set_{name}(self, {name})" for name in names)
    exec(f"def __init__(self, {', '.join(names)}): {body}", scope)
    scope["__init__"].__defaults__ = made.__init__.__defaults__
    made.__init__ = update_wrapper(scope["__init__"], made.__init__)
    return cast(type[T], made)
