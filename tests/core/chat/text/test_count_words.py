import pytest

from core.chat.text.count_words import cause_words, parse_count
from core.chat.text.declined import Declined
from core.chat.text.locale import ENGLISH
from core.game.cards import parse_cards
from core.house.model.count_drill import Check


@pytest.mark.parametrize(
    ("typed", "count"),
    [
        *[(typed, 3) for typed in ("3", "+3", "+ 3", "03", "3.", "*+3*", "\N{HEAVY PLUS SIGN}3")],
        *[(typed, 0) for typed in ("0", "-0", "±0")],
        ("\N{MINUS SIGN}12", -12),
        ("\N{EN DASH} 2", -2),
        ("\N{FULLWIDTH HYPHEN-MINUS}\N{FULLWIDTH DIGIT TWO}", -2),
        ("-\N{ARABIC-INDIC DIGIT TWO}", -2),
    ],
)
def test_a_count_is_read_as_people_type_it(typed, count):
    assert parse_count(typed) == count


@pytest.mark.parametrize("typed", ["-", "two", "2.5", "2,5", "1 2", "--2", "2-", "±2", "100"])
def test_anything_else_is_refused(typed):
    with pytest.raises(Declined):
        parse_count(typed)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (-9, "Only the sign was wrong."),
        (4, "You may have started again from 0. The count carries on, here from +5."),
        (6, "You may have left out round 4, whose cards add up to +3."),
        (8, "You may have missed one card: 2, 3, 4, 5 or 6."),
        (7, "You may have given one card the wrong sign: 2, 3, 4, 5 or 6."),
        (10, ""),  # There was no high card to miss.
    ],
)
def test_a_slip_is_put_down_only_to_a_mistake_that_gives_that_answer(answer, cause):
    rounds = {4: (parse_cards("2S 3S"), parse_cards("4S 7S")), 5: (parse_cards("6S 8S"),)}
    slip = Check(rounds, count_before=5, count=9, answer=answer)
    assert " ".join(map(ENGLISH.text, cause_words(slip))) == cause


def test_two_causes_are_alternatives():
    slip = Check({4: (parse_cards("2S 3S"),)}, count_before=1, count=3, answer=2)
    heading, one, other = map(ENGLISH.text, cause_words(slip))
    assert heading == "One or the other would explain it:"
    assert "again from 0" in one
    assert "missed one card" in other
