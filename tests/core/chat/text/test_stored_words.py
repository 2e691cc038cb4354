"""Every id has its words, and one that has none is still shown."""

from gettext import NullTranslations
from typing import get_args

import pytest

from core.chat.text import terms
from core.chat.text.locale import ENGLISH, Locale
from core.chat.text.stored_words import hand_words, reason_words
from core.chat.views.buttons import MOVE_NAMES
from core.game.hand import Ending
from core.game.log import Absence
from core.game.outcomes import Outcome
from core.game.side_bets import PAYTABLES, SideBet
from core.house.model.ledger import Movement
from core.odds.strategies import STRATEGIES


class Blank(NullTranslations):
    def gettext(self, message):
        return ""

    def pgettext(self, kind, message):
        return ""


class BlankLocale(Locale):
    translations = Blank()


def is_translated(fact):
    return not BlankLocale("blank", "en").text(fact).strip(": ")


def reason(stored):
    return reason_words(Movement("ann", "house", "wallet", 1, stored))


@pytest.mark.parametrize(
    ("words", "ids"),
    [
        (terms.MOVE_LABELS, MOVE_NAMES),
        (terms.MOVE_VERBS, MOVE_NAMES),
        (terms.MOVE_HABITS, MOVE_NAMES),
        (terms.ENDINGS, set(get_args(Ending)) - {"stood"}),
        (terms.ABSENCES, get_args(Absence)),
        (terms.WAGERS, ["hand", "insurance", *SideBet]),
        (terms.OUTCOMES, [*Outcome, *(hit for table in PAYTABLES.values() for hit in table)]),
        (terms.STRATEGIES, STRATEGIES),
    ],
)
def test_each_of_the_games_ids_has_a_term(words, ids):
    assert words.keys() == set(ids)


@pytest.mark.parametrize(
    ("word", "stored"),
    [
        *[(reason, each) for each in ("bet", "bet returned", "21+3 bet", "pairs bet returned")],
        *[(reason, each) for each in ("hand: dealer bust", "pairs: mixed pair", "table set aside")],
        *[(hand_words, each) for each in ("hard 12", "soft 18", "any hand", "a pair of 10s")],
        (hand_words, "a pair of aces"),
    ],
)
def test_what_is_stored_is_worded_when_it_is_shown(word, stored):
    assert ENGLISH.text(word(stored)) == stored
    assert is_translated(word(stored))


@pytest.mark.parametrize("word", [reason, hand_words, terms.OUTCOMES.__getitem__])
def test_an_unknown_id_is_shown_as_it_is(word):
    assert ENGLISH.line(word("<b>{new}</b>")) == ["<b>{new}</b>"]
