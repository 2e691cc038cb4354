import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.slack.blocks import render, simplified
from adapters.slack.markup import Dialect, as_typed
from core.chat.message import (
    Bold,
    Button,
    Cards,
    Choice,
    Code,
    Link,
    Mention,
    Menu,
    Message,
    Moment,
    Note,
    Preformatted,
    Rows,
    Text,
    Usage,
)
from core.chat.text.languages import LOCALES
from core.game.cards import parse_cards
from tests.adapters.messages import say
from tests.adapters.slack.conftest import LOBBY, P1
from tests.fakes.slack.block_kit import check_message
from tests.fakes.slack.screen import show

DIALECT = Dialect("T1", "https://home.slack.test/", "cards")


def drawn(message):
    payload = render(message, DIALECT)
    check_message(payload)
    return payload


def seen(message):
    payload = drawn(message)
    return show(payload, notifying=payload)


def test_a_table_is_ordinary_blocks_with_mentions():
    hand = Cards([*parse_cards("AS TD"), None])
    message = Message(
        [Rows([[["▶ ", Mention(P1)], [hand], [], [Bold("21")]]]), Note([["Pays 3:2"]])],
        title="Round 12",
        summarize=lambda: [Mention(P1), " to act"],
        controls=[[Button("hit", "Hit"), Button("hit", "Again")]],
    )
    payload = drawn(message)
    assert [block["type"] for block in payload["blocks"]] == [
        *("section", "section", "context", "actions")
    ]
    assert payload["text"] == f"<@{P1}> to act"
    assert seen(message).text == "Round 12\n▶ @p1\N{EN SPACE}A♠ 10♦ ▒▒\N{EN SPACE}21\nPays 3:2"


def test_only_hearts_and_diamonds_are_red():
    payload = drawn(say(Cards(parse_cards("AS TH 2D KC"))))
    assert show(payload).red == "♥♦"


def test_a_message_without_a_summary_is_told_in_sentences():
    rows = Rows([[["1"], [Mention(P1)], [], [Bold("500")]]], "Richest <ever>")
    message = Message([Text([["Seat 1 gets ", Cards(parse_cards("AS"))]]), rows], "History")
    assert drawn(message)["text"].split("\n") == [
        "History.",
        "Seat 1 gets ace of spades.",
        "Richest &lt;ever&gt;.",
        f"1, <@{P1}>, 500.",
    ]


def test_an_id_that_was_typed_becomes_a_name_only_in_private():
    message = say(f"“<@{P1}>”")
    assert (seen(message).text, seen(message).pinged) == (f"“<@{P1}>”", set())
    assert show(render(message, DIALECT.in_private())).text == "“@p1”"


@pytest.mark.parametrize("before", ["", "* "], ids=["mrkdwn", "rich text"])
def test_every_kind_of_span_reads_the_same_in_both_notations(before):
    link = Link("the table", LOBBY, "1800000000.000007")
    spans = [
        Usage("bet 100"),
        Usage("", admin=True),
        Code("a<b"),
        Mention(LOBBY.channel, "channel"),
    ]
    spans += [Moment(86_400 + 24, "countdown"), Moment(86_400), link, Mention("<!here>")]
    shown = seen(say(before, *[part for span in spans for part in (span, ", ")]))
    assert shown.text == (
        f"{before}/cards bet 100, /cards-admin, a<b, #lobby, at 00:00:24 UTC, "
        "on 2 Jan 1970 at 00:00 UTC, the table, <!here>, "
    )
    assert shown.links == [f"https://home.slack.test/archives/{LOBBY.channel}/p1800000000000007"]
    assert not shown.pinged


PIECES = [*"*_~`<>&|\n a", "@here", "<!channel>", "<@U1>", ":smile:", "&amp;", "```", "=1+1"]
PIECES += ["[x](http://example.test)", "<http://example.test|x>"]
TYPED = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.sampled_from([str, Bold, Code]), TYPED), max_size=4))
def test_whatever_people_type_stays_text(parts):
    line = [*(kind(text) for kind, text in parts), "."]
    typed = "".join(text for _, text in parts) + "."
    for block in (Text([line]), Note([line])):
        shown = seen(Message([block]))
        assert (shown.text, shown.pinged, shown.links) == (typed, set(), [])


def test_a_row_that_opens_in_bold_gets_a_block_of_its_own():
    rows = [[["p1"]], [["p2"]], [[Bold("p3")]], [["p4"]]]
    blocks = drawn(Message([Rows(rows)]))["blocks"]
    assert [block["text"]["text"] for block in blocks] == ["p1\np2", "*p3*", "p4"]


def test_preformatted_text_is_kept_to_the_letter():
    text = 'max_bet = 500\n\n  name = "```<b>&amp;"'
    assert seen(Message([Preformatted(text)])).text == text


def test_long_blocks_are_split_between_lines():
    lines = [f"{number} " + "<&>" * 20 for number in range(100)]
    message = Message([Text([[line] for line in lines])])
    assert len(drawn(message)["blocks"]) > 1
    assert seen(message).text.split("\n") == lines


@pytest.mark.parametrize("letter", "&я🂡")
@pytest.mark.parametrize("block", [Text, Note])
def test_a_line_longer_than_a_block_loses_nothing(block, letter):
    assert seen(Message([block([[letter * 5000]])])).text.replace("\n", "") == letter * 5000


def test_a_summary_is_whole_up_to_4000_bytes_and_then_says_that_it_is_cut():
    assert drawn(Message([], summarize=lambda: ["я"] * 2000))["text"] == "я" * 2000
    cut = drawn(Message([], summarize=lambda: ["я"] * 2001, locale="ru"))["text"]
    assert cut.endswith("я\n" + LOCALES["ru"].text("The rest is too long for Slack."))


def test_labels_are_cut_to_bytes_between_letters():
    long = "я" * 100
    controls = [[Button("next", long)], Menu("pick", long, [Choice("a", "🂡" * 19)])]
    shown = seen(Message([], controls=controls))
    assert (*shown.buttons, *shown.choices) == ("я" * 36 + "…", "🂡" * 18 + "…")


@pytest.mark.parametrize("offset", range(24))
def test_a_simplified_message_shows_its_whole_summary(offset):
    summary = ["." * offset, *["я&", Mention(P1)] * 180]
    payload = simplified(drawn(Message([], summarize=lambda: summary)))
    check_message(payload)
    assert show(payload).text.replace("\n", "") == "." * offset + "я&@p1" * 180


def test_past_fifty_blocks_the_controls_are_kept_and_the_cut_is_shown():
    shown = seen(Message([Text([["line"]])] * 60, controls=[[Button("next", "Next " * 30)]]))
    assert shown.text.endswith("The rest is too long for Slack.")
    assert list(shown.buttons.values()) == ["next"]


def test_empty_blocks_are_left_out():
    assert len(drawn(Message([Text([]), Note([[""]]), Rows([]), Text([["Hi"]])]))["blocks"]) == 1


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("give <@U1|p1> 50", "give <@U1> 50"),
        ("<#C1|lobby> <#C2|>", "<#C1> <#C2>"),
        ("a &lt;b&gt; &amp;lt; &quot;", "a <b> &lt; &quot;"),
        ("<!channel> <!subteam^S1|@staff>", "@channel @staff"),
        ("<!subteam^S1> <!subteam^S2|>", "@group @group"),
        ("<http://a.test|a.test> <http://b.test?a&amp;b>", "a.test http://b.test?a&b"),
    ],
)
def test_a_command_is_read_as_it_was_typed(sent, typed):
    assert as_typed(sent) == typed
