"""The public names, as facts that a later version is held to. Run, it prints released.txt.

At a release, and at no other time, renew the listing from the commit that is released:

    uv run python -m tests.public.surface > tests/public/released.txt
"""

import ast
import dis
import inspect
from enum import Enum
from importlib import import_module
from types import UnionType
from typing import Protocol, get_args

import click

ALL = "*"
PUBLIC = {
    "adapters.redis.connection": "connect",
    "adapters.redis.store": "RedisStore",
    "bot.cli": ALL,
    "core.chat.chat": ALL,
    "core.chat.command": ALL,
    "core.chat.commands": "COMMANDS",
    "core.chat.form": ALL,
    "core.chat.message": ALL,
    "core.chat.platform": ALL,
    "core.game.actions": ALL,
    "core.game.cards": ALL,
    "core.game.events": ALL,
    "core.game.moves": ALL,
    "core.game.records": ALL,
    "core.game.refusals": ALL,
    "core.game.rules": ALL,
    "core.game.shuffle": ALL,
    "core.game.state": "TableState",
    "core.game.table": "Table",
    "core.game.view": ALL,
    "core.house.house": "House",
    "core.house.place": ALL,
    "core.odds.chart": ALL,
    "core.odds.simulation": ALL,
    "core.odds.solver": ALL,
    # What a caller must name to use the above.
    "core.game.bets": "Amount Amounts Bet",
    "core.game.hand": "Hand Total",
    "core.game.log": ALL,
    "core.game.settlement": "Outcome",
    "core.game.shoe": "ShoeView",
    "core.game.side_bets": "SideBet",
    "core.house.meter": "Meter",
    "core.odds.strategies": ALL,
}
CONSTRUCTOR_ONLY = {"House", "RedisStore"}
MADE_BY_US = {"Solution"}
"""`solve` gives one. Its constructor takes the solver's own tables."""
DRAWN_BY_ADAPTERS = {"Block", "Span"}

Parameter = inspect.Parameter


def listing(module, names=ALL):
    """Lines of a name, a verb and a detail, such as `Table has state`."""
    names = defined_in(module) if names == ALL else names.split()
    return [" ".join(fact).strip() for name in names for fact in facts(name, getattr(module, name))]


def breaks(released, module):
    """The lines of a listing that no longer hold, each with what holds instead."""
    now = {}
    for name in {line.split()[0].partition(".")[0] for line in released} & set(dir(module)):
        now |= {(each, verb): detail for each, verb, detail in facts(name, getattr(module, name))}
    promised = {tuple(line.split()[:2]): " ".join(line.split()[2:]) for line in released}
    for (name, verb), old in promised.items():
        new = now.get((name, verb))
        if verb == "exists" and hasattr(module, name):
            continue
        is_implemented = (name.partition(".")[0], "needs") in promised
        if new is None or not holds(verb, old, new) or (is_implemented and gains(verb, old, new)):
            yield f"{name} {verb} {old}; now: {'gone' if new is None else new}"


def holds(verb, old, new):
    if verb in ("takes", "awaits"):
        return accepts_the_same_calls(parameters(old), parameters(new))
    return set(old.split()) <= set(new.split())


def gains(verb, old, new):
    """Whether we might now ask of an adapter what an old one lacks."""
    if verb in ("takes", "awaits"):
        return len(parameters(new)) > len(parameters(old))
    return verb == "needs" and not set(new.split()) <= set(old.split())


def accepts_the_same_calls(old, new):
    def names(among, *kinds):
        return [each.name if each.kind != each.VAR_POSITIONAL else "*" for each in of(among, kinds)]

    def of(among, kinds):
        return [each for each in among if each.kind in kinds]

    def required(among):
        return {each.name for each in among if each.default is each.empty and "*" not in str(each)}

    by_place = Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD, Parameter.VAR_POSITIONAL
    by_name = Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY, Parameter.VAR_KEYWORD
    places = names(old, *by_place)
    return (
        names(new, *by_place)[: len(places)] == places
        and set(names(old, *by_name)) <= set(names(new, *by_name))
        and required(new) <= required(old)
    )


def parameters(detail):
    return list(inspect.signature(eval(f"lambda {detail[1:-1]}: 0")).parameters.values())


def defined_in(module):
    """What it exports or defines, and not what it only imports."""
    names = list(getattr(module, "__all__", []))
    for node in ast.parse(inspect.getsource(module)).body:
        targets = getattr(node, "targets", [getattr(node, "target", node)])
        names += [getattr(each, "id", getattr(each, "name", "_")) for each in targets]
    return sorted({name for name in names if not name.startswith("_")} - {"log"})


def facts(name, value):
    if isinstance(value, click.Group):
        yield name, "has", " ".join(sorted(value.commands))
    elif isinstance(value, click.Command):
        yield name, "takes", shape(sorted(map(as_parameter, value.params), key=lambda p: p.kind))
    elif isinstance(value, UnionType):
        verb = "needs" if name in DRAWN_BY_ADAPTERS else "admits"
        yield name, verb, " ".join(each.__name__ for each in get_args(value))
    elif inspect.isclass(value):
        yield from facts_of_class(name, value)
    elif inspect.isroutine(value):
        yield call(name, value)
    else:
        yield name, "exists", ""


def facts_of_class(name, cls):
    is_protocol = Protocol in cls.__bases__
    if not (is_protocol or issubclass(cls, Enum) or name in MADE_BY_US):
        yield call(name, cls)
    if name in CONSTRUCTOR_ONLY:
        return
    if bases := [base.__name__ for base in cls.__mro__[1:] if base.__module__ != "typing"][:-1]:
        yield name, "is", " ".join(base for base in bases if not base.startswith("_"))
    members = members_of(cls)
    methods = [each for each in members if inspect.isroutine(getattr(cls, each, None))]
    if is_protocol:
        yield name, "needs", " ".join(members)
    elif fields := [each for each in members if each not in methods]:
        yield name, "has", " ".join(fields)
    for each in methods:
        yield call(f"{name}.{each}", getattr(cls, each))


def members_of(cls):
    """Its own and those that it inherits from our classes, with what `__init__` assigns."""
    names = set(getattr(cls, "__members__", ()))
    for base in cls.__mro__:
        if base.__module__.partition(".")[0] == cls.__module__.partition(".")[0]:
            names |= {*vars(base), *inspect.get_annotations(base)}
            if inspect.isfunction(init := vars(base).get("__init__")):
                steps = dis.get_instructions(init)
                names |= {step.argval for step in steps if step.opname == "STORE_ATTR"}
    return sorted(name for name in names if not name.startswith(("_", "model_")))


def call(name, function):
    verb = "awaits" if inspect.iscoroutinefunction(function) else "takes"
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:  # A plain exception.
        return name, verb, "(*args)"
    return name, verb, shape(each for each in found if each.name != "self")


def as_parameter(param):
    """An argument goes by its place, and an option by its flag."""
    kind = Parameter.KEYWORD_ONLY if isinstance(param, click.Option) else Parameter.POSITIONAL_ONLY
    name = param.opts[0].lstrip("-").replace("-", "_")
    return Parameter(name, kind, default=Parameter.empty if param.required else ...)


def shape(found):
    bare = [
        Parameter(each.name, each.kind, default=each.empty if each.default is each.empty else ...)
        for each in found
    ]
    return str(inspect.Signature(bare)).replace("Ellipsis", "...")


if __name__ == "__main__":
    sections = [[f"[{path}]", *listing(import_module(path), PUBLIC[path])] for path in PUBLIC]
    print("\n\n".join("\n".join(section) for section in sorted(sections)))
