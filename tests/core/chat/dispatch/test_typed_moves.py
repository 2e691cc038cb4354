import pytest

from core.chat.dispatch.typed_moves import move_named
from core.chat.text.languages import LOCALES
from core.chat.text.locale import ENGLISH
from core.chat.text.terms import MOVE_LABELS, MOVE_VERBS
from core.chat.views.buttons import MOVE_NAMES


@pytest.mark.parametrize(
    ("typed", "move"),
    [
        *((typed, "hit") for typed in ("h", "Hit.", "*twist*", "hit me!")),
        *((typed, "stand") for typed in ("S", "Stand!", "stay", "stick !")),
        *((typed, "decline") for typed in ("no", "No thanks.", "no insurance")),
        ("Double down", "double"),
        ("even money", "even-money"),
        ("insurance", "insure"),
        *((typed, None) for typed in ("", "!", "fold", "hit?", "no hit", "hit stand")),
    ],
)
def test_a_move_is_read_as_people_type_it(typed, move):
    assert move_named(typed, ENGLISH) == move


@pytest.mark.parametrize("code", LOCALES)
def test_a_move_is_read_as_its_language_prints_it(code):
    locale = LOCALES[code]
    for name, move in MOVE_NAMES.items():
        for words in MOVE_LABELS, MOVE_VERBS:
            assert move_named(locale.text(words[name]), locale) == move
