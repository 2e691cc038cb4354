import pytest

from core.chat.files.rules_file import MAX_BYTES, dump_rules, parse_rules
from core.chat.rules.fields import RULES, SETTINGS
from core.chat.rules.presets import PRESETS
from core.chat.text.declined import Declined
from core.chat.text.facts import spelled
from core.game.rules import Rules

CLEAN = 'decks = 2\nblackjack_pays = "6:5"\ndealer_hits_soft_17 = true\nmax_bet = 1000\n'
MEANT = Rules(decks=2, blackjack_pays="6:5", dealer_hits_soft_17=True, max_bet=1000)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        f"# {'.' * 80}\n# See rules.example.org, v1.2.3. {'=' * 60_000}\n{CLEAN}".encode(),
        f"```toml\n{CLEAN}```".encode(),
        f"# règles\n{CLEAN}".encode("cp1252"),
        b' Decks=" 2 "\nBlackjack-Pays = "6 to 5"\ndealer_hits_soft_17 = "On"\nmax_bet = "1k"',
        b"decks = 2 # two\nblackjack_pays = 6/5\ndealer_hits_soft_17 = Yes\nmax_bet = 1,000 ",
        CLEAN.replace('"6:5"', "“6:5”").encode(),
        *(CLEAN.replace(" ", space).encode() for space in "\u00a0\u202f\u2009\u3000"),
        f"{CLEAN}side_bets = [“pairs”,\u00a0‘21+3’]\n„hints“ = « yes »".encode(),  # noqa: RUF001
        f"`\u200b{CLEAN.replace('2', '２').replace('1000', '1’000')}`".encode(),  # noqa: RUF001
        f"{CLEAN}side_bets = [Pairs, 21+3] # both".encode(),
    ],
)
def test_a_file_loads_as_people_save_it(content):
    assert parse_rules(content) == MEANT


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("dekcs = 2", "“dekcs = 2”: There is no rule “dekcs”. Did you mean decks?"),
        ("decks = 9", "decks cannot be “9”. Allowed: 1 to 8."),
        ("decks = true", "decks cannot be “true”"),
        ("decks = 2.5", "decks cannot be “2.5”"),
        ("penetration = nan", "Allowed: 0 to 0.9"),
        ("penetration = 75", "Allowed: 0 to 0.9"),
        ("charlie = yes", "Allowed: 0, 5, 6 or 7"),
        ("surrender = true", "Allowed: none, late or early"),
        ('side_bets = ["pairs", "lucky"]', "Allowed: any of pairs and 21+3, or none"),
        ("min_bet = 600", "min_bet (600) must be no more than max_bet (500)"),
        ("decks = 2\nDECKS = 3", "decks is set twice"),
        ("decks = 2\ndecks = 3", "line 2"),
        ("decks 2", "line 1"),
        ("[rules]\ndecks = 2", "There is no rule “rules”"),
        (f'side_bets = ["pairs", {"9" * 5000}]', "not TOML"),
        (f'side_bets = ["pairs", 0x{"9" * 5000}]', "not TOML"),
        ("x = " + "[" * 5000, "not TOML"),
        ("decks = 2\n" + "a." * 1500 + "a=1", "Line 2 has a name with many dots"),
        ("[" + "'#' . " * 1500 + "a]", "many dots"),
        ('x = {y = """\n#""", ' + '"\\"".' * 1500 + "a = 1}", "many dots"),
        ("x = [" + "{a=1}," * 5000 + "]", "thousands of values"),
        ("#" * (MAX_BYTES + 1), "over 64 KB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_file_is_refused_with_the_cause(content, complaint):
    with pytest.raises(Declined) as refusal:
        parse_rules(content.encode())
    assert complaint in str(refusal.value)


def test_a_rule_in_another_encoding_is_refused_as_that():
    with pytest.raises(Declined, match=r"Line 2 .* Save the file as UTF-8"):
        parse_rules("decks = 2\nblackjack_pays = “6:5”".encode("cp1252"))


@pytest.mark.parametrize("preset", PRESETS)
def test_what_is_exported_imports_unchanged(preset):
    rules = Rules(**PRESETS[preset][1], side_bets=(), max_bet=10**9)
    assert parse_rules(dump_rules(rules).encode()) == rules


@pytest.mark.parametrize(
    ("rule", "typed", "meant"),
    [
        ("penetration", "60%", 0.6),
        ("penetration", "0,5", 0.5),
        ("penetration", "0", 0),
        ("double_on", "9 to 11", "9-11"),
        ("double_on", "off", "none"),
        ("charlie", "off", 0),
        ("side_bets", "21 + 3, Pairs", ("pairs", "21+3")),
        ("side_bets", "none", ()),
        ("hints", "NO", False),
        ("hints", "*no*", False),
        ("double_on", "9–11", "9-11"),
        ("max_bet", "$1,5k", 1500),
        ("penetration", "６０％", 0.6),  # noqa: RUF001
    ],
)
def test_a_value_is_read_as_admins_type_it(rule, typed, meant):
    assert RULES[rule].parse(typed) == meant


@pytest.mark.parametrize("knob", [*RULES.values(), *SETTINGS.values()], ids=lambda knob: knob.name)
def test_every_value_on_offer_reads_back_as_itself(knob):
    assert [spelled(knob.parse(example)) for example in knob.examples] == knob.examples


@pytest.mark.parametrize("share", [0.7123456, 1e-7, 0.58])
def test_a_share_is_shown_exactly_so_that_a_form_cannot_round_it(share):
    assert RULES["penetration"].parse(spelled(share)) == share
    assert spelled(RULES["penetration"].parse("58%")) == "0.58"
