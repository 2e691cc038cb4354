from dataclasses import replace
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.discord.markup import TEXT_FACES
from adapters.discord.rendering import render
from core.chat.message import (
    Bold,
    Cards,
    Code,
    Link,
    Mention,
    Message,
    Moment,
    Note,
    Preformatted,
    Rows,
    Text,
    Tone,
    Usage,
)
from core.game.cards import parse_cards
from core.house.model.place import Place, Server
from tests.adapters.discord.script import EMOJI_FACES, table
from tests.adapters.messages import say
from tests.fakes.discord.limits import check_message
from tests.fakes.discord.posted import texts_in
from tests.fakes.discord.screen import read

MARKS = [
    *"\\*_~`|[]()<>#-@: \n",
    *["1. ", "-# ", "**", "```", "@everyone", "<@1>", "<t:1:R>", "x", "http://example.test/a_b"],
]


def markdown(message, faces=TEXT_FACES):
    (payload,) = render(message, faces)
    check_message(payload, {})
    (text,) = texts_in(payload)
    return text


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(MARKS), max_size=8).map("".join))
def test_any_text_reads_as_it_was_written(text):
    text += "x"
    links = []
    assert read(markdown(say(text)), {}, links) == text.lstrip("\n")
    assert read(markdown(say("a", Bold(text))), {}, links) == "a" + text
    assert read(markdown(say(Code(text))), {}, links) == text.replace("\n", " ")
    assert read(markdown(Message([Preformatted("a" + text)])), {}, links) == "a" + text
    assert links == []


def test_ordinary_words_get_no_backslash():
    words = "Round 12: pays 3:2, net -50 (+1.5%) #3 @p1 > 16."
    assert markdown(say(words)) == words


def test_each_block_and_span_has_its_markup():
    place = Place(Server("discord", "1"), "2")
    hand = Cards([*parse_cards("TD"), None])
    blocks = [
        Rows([[[], [Mention("7")], [hand], ["stands ", Moment(60.2, "countdown")]]], "Seats"),
        Note([[Usage("log", admin=True), " ", Link("table", place, "3"), " ", Moment(9)]]),
    ]
    assert markdown(Message(blocks)).splitlines() == [
        "**Seats**",
        "<@7>\N{EN SPACE}`10♦` `??`\N{EN SPACE}stands <t:60:R>",
        "-# `/blackjack-admin log` [table](https://discord.com/channels/1/2/3) on <t:9:f>",
    ]


@pytest.mark.parametrize(
    ("seats", "lines"),
    [
        ([["p1"]], ["## **Dealer** `A♠` 11", "## p1 `A♠` 11", "↳ bet 5"]),
        (
            [["p1"], [Bold("p2")]],
            ["## **Dealer** `A♠` 11", "p1 `A♠` 11 bet 5", "## **p2** `A♠` 11", "↳ bet 5"],
        ),
    ],
)
def test_the_hands_that_matter_now_are_large(seats, lines):
    hand = [[Cards(parse_cards("AS"))], ["11"]]
    rows = [[[Bold("Dealer")], *hand], *([who, *hand, ["bet 5"]] for who in seats)]
    assert markdown(Message([Rows(rows)])).replace("\N{EN SPACE}", " ").splitlines() == lines


def test_cards_turn_to_text_where_their_faces_would_not_fit():
    hand = [Cards(parse_cards("QD " * 12))]
    assert "<:queen_of_diamonds:" in markdown(Message([Text([hand] * 2)]), EMOJI_FACES)
    assert markdown(Message([Text([hand] * 28)]), EMOJI_FACES).count("`Q♦`") == 28 * 12


@pytest.mark.parametrize(
    "block",
    [
        Text([["line"]] * 2000),
        Text([["*" * 100_000]]),
        Text([[Mention("1" * 19)] * 500]),
        Note([[Code("x" * 5000)], ["y" * 5000]]),
        Preformatted("`" * 9000 + "\nrow" * 3000),
    ],
)
def test_an_overlong_message_is_cut_and_says_so(block):
    assert "…" in markdown(Message([block]))


async def test_a_long_reply_is_split_with_its_controls_last(stage):
    rows = [f"row {number:04} of the chart" for number in range(400)]
    message = Message([Preformatted("\n".join(rows))], controls=table("").controls)
    answer = await stage.ask(lambda interaction: interaction.reply(message))
    assert answer.text.splitlines() == rows
    assert [list(page.buttons) for page in answer.messages] == [[], [], ["Hit"]]


async def test_a_reply_holds_20_000_characters(stage):
    rows = [f"{number:04} " + "x" * 95 for number in range(200)]
    message = Message([Text([[row] for row in rows])], "Log")
    answer = await stage.ask(lambda interaction: interaction.reply(message))
    assert answer.text.splitlines() == ["Log", *rows]


async def test_a_private_message_that_is_rewritten_too_long_goes_on_in_another(stage):
    rows = [f"row {number:04} of the chart" for number in range(250)]
    private = (await stage.ask(lambda interaction: interaction.reply(table("before")))).last
    longer = Message([Text([[row] for row in rows])], controls=table("").controls)
    stage.script = lambda interaction: interaction.replace(longer)
    answer = await stage.client.click("p1", private, "Hit")
    assert answer.text.splitlines() == rows
    assert [(page.id == private.id, list(page.buttons)) for page in answer.messages] == [
        (True, []),
        (False, ["Hit"]),
    ]


@pytest.mark.parametrize(
    ("filler", "card", "has_note", "name"),
    [
        (2000, "<:queen_of_diamonds:1300000000000000000>", True, "@" + "n" * 32),
        (3500, "`Q♦`", True, "@" + "n" * 32),
        (3800, "`Q♦`", False, "@" + "n" * 32),
        (3890, "Q♦", False, "@" + "n" * 32),
        (3915, "Q♦", False, "<@7>"),
    ],
)
def test_a_message_gives_up_what_matters_least_first(filler, card, has_note, name):
    needed = Text([[Mention("7")], [Cards(parse_cards("QD " * 20))], ["x" * filler]])
    message = Message([needed, Note([["note " * 40]])], shorten=lambda: Message([needed]))
    (payload,) = render(message, EMOJI_FACES, names={"7": "n" * 32})
    lines = texts_in(payload)[0].splitlines()
    assert lines[:3] == [name, " ".join([card] * 20), "x" * filler]
    assert len(lines) == (4 if has_note else 3)


def test_a_character_beyond_16_bits_counts_once():
    line = "\N{PARTY POPPER}" * 3990
    assert markdown(say(line)) == line


def test_each_tone_of_a_table_has_its_own_accent_and_a_brief_answer_has_none():
    def accent(message):
        return render(message, TEXT_FACES)[0]["components"][0]["accent_color"]

    tones = set(get_args(Tone)) - {"plain"}
    assert len({accent(replace(say("x"), tone=tone)) for tone in tones} - {None}) == len(tones)
    assert accent(say("No.")) is None


async def test_only_those_to_notify_are_pinged(stage):
    p1, p2 = stage.id("p1"), stage.id("p2")
    line = [Mention(p1), " ", Mention(p2), " @everyone"]
    shown = await stage.post(Message([Text([line])], "Your turn", notify=[p1, p1]))
    assert (shown.text, shown.pinged) == ("Your turn\n@p1 @p2 @everyone", {"p1"})
    assert stage.fake.find_message(shown.id).body["content"]


async def test_an_edit_leaves_nothing_of_the_old_message(stage):
    shown = await stage.post(table("before"))
    await stage.bot.edit(stage.place(), shown.id, say("Closed."))
    (after,) = stage.client.messages()
    assert (after.text, after.buttons) == ("Closed.", {})
