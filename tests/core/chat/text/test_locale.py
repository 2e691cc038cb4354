from gettext import NullTranslations

import pytest

from core.chat.message import Bold, Mention
from core.chat.text.catalogue import Listed, Percent, Phrase, Plural, Rounded, Signed
from core.chat.text.locale import ENGLISH, Locale


class Backwards(NullTranslations):
    def gettext(self, message):
        return {"{who} wins <b>{amount}</b>": "<b>{amount}</b> für {who}"}.get(message, message)

    def ngettext(self, one, other, n):
        return f"form {n % 3} of {{n}}"


GERMAN = Locale("de", "de", Backwards())


def test_a_translation_may_reorder_a_sentence():
    wins = Phrase("{who} wins <b>{amount}</b>", who=Mention("ann"), amount=1500)
    assert ENGLISH.line(wins) == [Mention("ann"), " wins ", Bold("1,500")]
    assert GERMAN.line(wins) == [Bold("1.500"), " für ", Mention("ann")]


def test_the_language_chooses_a_plurals_form():
    chips = [Plural("{n} chip", "{n} chips", n) for n in (1, 2000)]
    assert [ENGLISH.text(each) for each in chips] == ["1 chip", "2,000 chips"]
    assert [GERMAN.text(each) for each in chips] == ["form 1 of 1", "form 2 of 2.000"]


@pytest.mark.parametrize("typed", ["{n}", "{0.__class__}", "<b>x</b>", "{", "%s", "{who} wins"])
def test_what_someone_typed_is_never_markup(typed):
    assert ENGLISH.line("<b>{a}</b> {a}", a=typed) == [Bold(typed), f" {typed}"]
    assert ENGLISH.text(Listed([typed] * 3, "or")) == f"{typed}, {typed} or {typed}"
    assert ENGLISH.lines([typed]) == [[typed]]


@pytest.mark.parametrize(
    ("fact", "english", "german"),
    [
        (10**15 + 1, "1,000,000,000,000,001", "1.000.000.000.000.001"),
        (Rounded(1234.25, 1), "1,234.2", "1.234,2"),
        (Signed(1500), "+1,500", "+1.500"),
        (Signed(-0.26, 1), "−0.3", "−0,3"),
        (Signed(-0.04, 1), "±0.0", "±0,0"),
        (Percent(-0.005, 2), "−0.50%", "−0,50\N{NO-BREAK SPACE}%"),
        (Listed([1, 2, 3], "and"), "1, 2 and 3", "1, 2 und 3"),
        (Listed([1, 2, 3]), "1, 2, 3", "1, 2, 3"),
        (Listed([], "or"), "", ""),
    ],
)
def test_figures_and_lists_follow_the_language(fact, english, german):
    assert (ENGLISH.text(fact), GERMAN.text(fact)) == (english, german)


def test_a_wait_keeps_its_unit():
    assert ENGLISH.wait(35 * 3600, "hour") == "in 35 hours"
    assert GERMAN.wait(2 * 86_400, "day") == "in 2 Tagen"
