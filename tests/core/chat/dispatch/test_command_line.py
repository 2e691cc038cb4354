# ruff: noqa: RUF001
import sys

import pytest

from core.chat.commands import COMMANDS_BY_PATH
from core.chat.dispatch.command_line import checked, parse_line
from core.chat.dispatch.line_options import IN_DOUBT
from core.chat.message import Usage
from core.chat.text.declined import Declined
from core.chat.text.languages import LOCALES
from core.chat.text.locale import ENGLISH
from core.chat.text.refusal_words import _WORDS
from core.game.refusals import Refusal


def read(line, admin=False):
    command, values = parse_line(line, COMMANDS_BY_PATH, admin=admin)
    return " ".join(command.path), checked(command, values)


@pytest.mark.parametrize(
    ("line", "path", "values"),
    [
        ("", "blackjack help", {}),
        ("  JOIN   50 ", "blackjack join", {"bet": "50"}),
        ("Hit", "blackjack play", {"move": "hit"}),
        ("p", "blackjack play", {"move": "split"}),
        ("No", "blackjack play", {"move": "decline"}),
        ("no insurance", "blackjack play", {"move": "decline"}),
        ("no even money", "blackjack play", {"move": "decline"}),
        ("no surrender", "blackjack play", {"move": "decline"}),
        ("No thank you", "blackjack play", {"move": "decline"}),
        ("even money", "blackjack play", {"move": "even-money"}),
        ("bet 100 10 5", "blackjack bet", {"amount": "100", "pairs": "10", "21-plus-3": "5"}),
        ("bots add 2", "blackjack bots", {"action": "add", "count": "2"}),
        ("bots counter", "blackjack bots", {"strategy": "counter"}),
        ("Double down", "blackjack play", {"move": "double"}),
        ("bet 50 chips", "blackjack bet", {"amount": "50"}),
        ("me phrase lucky 7 chips", "blackjack me phrase", {"phrase": "lucky 7 chips"}),
        (
            "admin chips take @p1 5 K-pop, owed 20 chips",
            "blackjack-admin chips take",
            {"person": "@p1", "amount": "5", "reason": "K-pop, owed 20 chips"},
        ),
        ("help bet", "blackjack help", {}),
        ("history round 1", "blackjack history", {"round": "1"}),
        ("history 12", "blackjack history", {"round": "12"}),
        ("me break 7 days", "blackjack me break", {"length": "7 days"}),
        ("rules", "blackjack rules", {}),
        ("admin rules", "blackjack-admin rules", {}),
        ("preset Vegas Strip", "blackjack-admin preset", {"name": "vegas-strip"}),
        ("admin import channel", "blackjack-admin import", {"scope": "channel"}),
        ("admin preset channel", "blackjack-admin preset", {"scope": "channel"}),
        (
            "admin set blackjack_pays 3 to 2 Channel",
            "blackjack-admin set",
            {"rule": "blackjack_pays", "value": "3 to 2", "scope": "channel"},
        ),
    ],
)
def test_a_line_finds_its_command_and_options(line, path, values):
    assert read(line) == (path, values)


@pytest.mark.parametrize(
    ("line", "help_given"),
    [
        ("jion", Usage("join")),
        ("stnad", Usage("stand")),
        *(
            (line, Usage("join 50"))
            for line in ("all", "max", "deal", "Start game", "deal me in", "1.000")
        ),
        ("admin grant @p1 5", Usage("chips grant", admin=True)),
        ("Yes", Usage("insure")),
        ("xyzzy", Usage("help")),
        ("me", " comes break, phrase or forget."),
        ("bet", Usage("bet AMOUNT [pairs] [21-plus-3]")),
        ("give 5 @p2 100", "“5 @p2 100” has a number on each side of the name."),
        ("give 50 to", "The person is missing. Type "),
        ("join 10 20", Usage("join [bet]")),
        ("x" * 1001, "That is too long for a command: the limit is 1,000 characters."),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_mistake_gets_a_way_forward(line, help_given):
    with pytest.raises(Declined) as refusal:
        read(line)
    said = ENGLISH.line(refusal.value.phrase)
    assert help_given in said or any(
        str(help_given) in span for span in said if isinstance(span, str)
    )


@pytest.mark.parametrize(
    ("code", "line", "guess"),
    [
        *(("en", line, "balance") for line in ("bal", "alance", "money", "chips")),
        ("en", "chips give @p1 5", "chips"),
        ("en", "share", None),
        ("en", "guthaben", "help"),
        ("de", "Rätsel", "puzzle"),
        ("de", "uben", "practice"),
        ("de", "wallet", "balance"),
        ("de", "Halten", "stand"),
        ("de", "posten", None),
        ("ru", "Магазин", "shop"),
    ],
)
def test_an_unknown_word_gets_a_guess_that_makes_sense(code, line, guess):
    locale = LOCALES[code]
    with pytest.raises(Declined) as refusal:
        parse_line(line, COMMANDS_BY_PATH, admin=False, locale=locale)
    named = [span.text for span in locale.line(refusal.value.phrase) if isinstance(span, Usage)]
    assert named == ([guess] if guess else [])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("100", "bet 100"),
        ("*$50*", "bet $50"),
        ("Hit me", "hit"),
        ("Daily puzzle", "puzzle"),
        ("daily puzzle hit", "puzzle hit"),
        ("train", "practice"),
        ("buy Night Owl", "shop buy Night Owl"),
        ("buy Chip Leader", "shop buy Chip Leader"),
        ("buy 🎩 Hat", "shop buy 🎩 Hat"),
        ("wear none", "shop wear none"),
        ("buy", "play buy"),
        ("training count", "practice count"),
        ("play double down", "double"),
        ("leaderboard Weekly", "leaderboard week"),
        ("leaderboard biggest win", "leaderboard win"),
        *((f"give {gift}", "give @p2 50") for gift in ("50 @p2", "50 to @p2", "*50* to *@p2*")),
        ("give 50 to max", "give max 50"),
        ("give 1 500 to @p2", "give @p2 1 500"),
        ("admin chips take half from @p1 for *that*", "admin chips take @p1 half for *that*"),
        *((f"{mark}balance{mark}", "balance") for mark in ("*", "_", "~", "`", "**", "```")),
        *((line, "bet 100") for line in ("bet *100*", "*bet 100*", "_*bet* `100`_", "*_bet 100_*")),
        ("``` bet 100 ```", "bet 100"),
        ("`/blackjack-admin set decks 2`", "admin set decks 2"),
        ("admin set _min_bet_ 5 *channel*", "admin set min_bet 5 channel"),
        ("*no thanks*", "no"),
        *((f"bet 10 {side}", "bet 10 5") for side in ("pairs 5", "Pairs:5", "pairs: 5", "pairs=5")),
        ("bet 10 21+3 7 pairs 5", "bet 10 5 7"),
        ("bet 10 5 21-plus-3:7", "bet 10 5 7"),
    ],
)
def test_two_ways_to_type_it_mean_the_same(typed, meant):
    assert read(typed) == read(meant)


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("bet 1 000", ["1 000"]),
        ("bet 1 500 000", ["1 500 000"]),
        ("bet 1 050 1 000", ["1 050", "1 000"]),
        ("bet all in 5", ["all in", "5"]),
        ("bet $ 5 10 % 1,5 k", ["$ 5", "10 %", "1,5 k"]),
        ("bet 1,000 500", ["1,000", "500"]),
        ("bet 10 pairs 500", ["10", "500"]),
        ("1 000", ["1 000"]),
        ("bet ~200~ 100", ["~200~", "100"]),
        ("insure 1 500", ["insure", "1 500"]),
        ("give max 50", ["max", "50"]),
        ("give max all", ["max", "all"]),
        ("admin chips set @p1 5 000 for luck", ["@p1", "5 000", "for luck"]),
        ("admin chips set 5 chips for @p1 again", ["@p1", "5 chips", "again"]),
        ("admin chips take @p1 all in error", ["@p1", "all", "in error"]),
        ("admin chips grant @p1 5 grandma's *gift*", ["@p1", "5", "grandma's *gift*"]),
        ("admin chips grant @p1 5 2026 prize", ["@p1", "5", "2026 prize"]),
        ("me phrase *lucky* ٧", ["*lucky* ٧"]),
        ("*me* phrase *lucky*", ["*lucky*"]),
        ("`me phrase _very_ lucky`", ["_very_ lucky"]),
    ],
)
def test_each_option_gets_its_own_words(line, values):
    assert list(read(line)[1].values()) == values


def test_any_space_leaves_two_numbers_in_doubt():
    for space in filter(str.isspace, map(chr, range(sys.maxunicode))):
        assert read(f"bet 10{space}500")[1] == {"amount": "10", "pairs": "500", IN_DOUBT: "pairs"}
    assert read("bet 100 pairs 10 500 chips")[1][IN_DOUBT] == "21-plus-3"
    assert read("bet 1 000 500")[1][IN_DOUBT] == "pairs"


@pytest.mark.parametrize(
    "amount",
    [
        *(f"5 {word}" for word in ("k", "M", "b", "bn", "mil", "mill", "mio", "grand", "lakhs")),
        *(f"5 {word}" for word in ("hundred", "thousand", "billion", "trillion", "Millionen")),
        *("2 Million for luck", "5 mil.", "5 *mil*", "5 mil, sorry", "$5 mil", "5k million"),
        *("5 500", "5 500k", "5 ٥٠٠", "1 .5k", "5 000 500", "10 %", "10 per cent"),
        *("5 00", "5 0000", "5 (million)", "5 万", "5 тысяч", "5 millones"),
        *("half a million", "2 and a half grand"),
    ],
)
def test_a_reason_that_could_be_the_rest_of_the_amount_is_refused(amount):
    with pytest.raises(Declined, match="could be one amount"):
        read(f"admin chips take @p1 {amount}")


@pytest.mark.parametrize("line", ["join 10 500", "10 500", "give 5 grand", "give @p2 5 mil"])
def test_no_other_command_takes_part_of_an_amount(line):
    with pytest.raises(Declined, match="could be one amount"):
        read(line)


def test_every_refusal_has_words():
    kinds = set(Refusal.__subclasses__()) - {Declined}
    assert kinds.union(*(kind.__subclasses__() for kind in kinds)) == _WORDS.keys()
