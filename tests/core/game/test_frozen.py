"""`frozen` must differ from a frozen dataclass in nothing but speed."""

import pickle
from dataclasses import FrozenInstanceError, astuple, field, replace
from inspect import signature

import pytest

from core.game.frozen import frozen


@frozen
class Chips:
    count: int
    colour: str = "red"


def test_it_takes_arguments_as_a_dataclass_does():
    assert astuple(Chips(5)) == (5, "red")
    assert astuple(Chips(colour="blue", count=2)) == (2, "blue")
    assert str(signature(Chips)) == "(count: int, colour: str = 'red') -> None"
    with pytest.raises(TypeError, match=r"Chips.__init__\(\) missing .* 'count'"):
        Chips()


def test_it_makes_a_value_that_cannot_be_changed():
    chips = Chips(5)
    assert {chips, replace(Chips(1), count=5), pickle.loads(pickle.dumps(chips))} == {Chips(5)}
    with pytest.raises(FrozenInstanceError):
        chips.count = 6


@pytest.mark.parametrize(
    "body",
    [
        {"count": field(default_factory=int)},
        {"count": field(default=0, init=False)},
        {"count": field(kw_only=True)},
        {"__post_init__": print},
    ],
    ids=["factory", "no argument", "keyword only", "post init"],
)
def test_a_class_whose_init_must_do_more_is_refused(body):
    with pytest.raises(TypeError, match="Fancy needs the usual dataclass"):
        frozen(type("Fancy", (), {"__annotations__": {"count": int}, **body}))
