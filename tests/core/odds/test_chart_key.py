"""A chart's letters suit each language's own words for the moves."""

import pytest

from core.chat.text.languages import LOCALES
from core.chat.text.terms import label_of
from core.game.games import GAMES
from core.game.rules import Rules
from core.odds.chart import chart
from core.odds.chart_cells import LETTERS
from core.odds.chart_key import key_for
from tests.core.odds.figures import solved

TRANSLATED = {code: locale for code, locale in LOCALES.items() if locale.catalogue}


@pytest.mark.parametrize("locale", TRANSLATED.values(), ids=list(TRANSLATED))
def test_each_letter_is_in_its_own_word_and_starts_no_other_moves_word_instead(locale):
    for rules in Rules(surrender="early"), *(Rules(game=game) for game in GAMES):
        key = key_for(rules, locale.translate)
        labels = {
            english: locale.text(label_of(move, rules))
            for move, english in LETTERS.items()
            if english in key
        }
        initials = {label[0] for label in labels.values()}
        assert len({entry.letter for entry in key.values()}) == len(key)
        for english, (letter, meaning) in key.items():
            label = labels.get(english, "")
            assert (len(letter), letter.isupper()) == (1, True)
            assert letter.lower() in meaning
            assert meaning.startswith(label.lower())
            assert label.startswith(letter) or letter not in initials, meaning


def test_cells_exceptions_and_legend_all_have_the_languages_letters():
    lines = chart(solved(Rules()), LOCALES["de"].translate).as_text().splitlines()
    assert "16    H  H  H  H  H  Z  Z  Az Az Az" in lines
    assert "18    H  Vh Vh Vh Vh H  H  Z  Z  Z" in lines
    assert "Z ziehen, H halten, T teilen, V verdoppeln, A aufgeben." in lines
    assert any(line.endswith("10: Z.") for line in lines)
