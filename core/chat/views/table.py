"""Renders a channel's table from a snapshot alone, as one message for each sitting."""

from collections.abc import Sequence
from functools import partial

from core.chat.message import Bold, Link, Message, Rows, Text, Usage
from core.chat.text.catalogue import Fact, Listed, Phrase, Plural, Signed
from core.chat.text.facts import name_of
from core.chat.text.languages import locale_for
from core.chat.text.locale import Locale
from core.chat.views import parts
from core.chat.views.buttons import table_buttons
from core.chat.views.detail import Detail, shortener
from core.chat.views.final import final_message
from core.chat.views.rows import seat_rows
from core.game.sitting import Sitting
from core.game.view import TableView
from core.house.tables.snapshot import Snapshot


def channel_message(table: Snapshot) -> Message:
    """Return the table's message in the table's own language."""
    return table_message(table, locale_for(table.language))


def table_message(table: Snapshot, locale: Locale) -> Message:
    if table.heat:
        message = final_message(table, table.heat, locale, Detail.NOTICES)
    else:
        message = _sitting_message(table, locale, Detail.NOTICES)
    if table.titles:
        message.drop_titles = lambda: table_message(table._replace(titles={}), locale)
    return message


def _sitting_message(table: Snapshot, locale: Locale, detail: Detail) -> Message:
    view = table.view
    if view.is_closed:
        told = Text(locale.lines(_sitting_words(view.sitting, locale)))
        controls = table_buttons(table, locale)
        return Message(
            [told], controls=controls, table="channel", locale=locale.code, tone="closed"
        )
    blocks = parts.hands(table, locale, detail)
    if seats := list(seat_rows(table, locale, detail)):
        blocks.append(Rows(seats))
    prompts = [parts.prompt(view, locale)] if table.live_round or not view.reserved_for else []
    if view.reserved_for:
        prompts.append(Phrase("<b>The tournament's final takes this table next.</b>"))
    if detail >= Detail.NOTICES and (waiting := len(view.waiting_list)):
        prompts.append(
            Plural(
                "{n} person is waiting for a seat.", "{n} people are waiting for a seat.", waiting
            )
        )
    blocks += [*parts.rule_change(view, locale, detail), Text(locale.lines(prompts))]
    if detail >= Detail.SMALL_PRINT:
        blocks.append(parts.small_print(table, locale))
    shorten = shortener(partial(_sitting_message, table, locale), detail)
    return parts.channel_table(table, blocks, _title(view, locale), locale, shorten)


def result_message(table: Snapshot, locale: Locale) -> Message:
    """Return the last round alone, for someone whom the table's own message will not reach."""
    view = table.view
    blocks = parts.hands(table, locale)
    summary = partial(parts.summary, view, blocks, locale)
    return Message(blocks, _title(view, locale), summary, locale=locale.code, tone="over")


def hurry_ping(table: Snapshot, people: Sequence[str], message_id: str) -> Message:
    """Return the ping for people who have used half the time for their decision."""
    return _ping(table, Phrase("{players}, {the_table} is waiting for you."), people, message_id)


def seat_ping(table: Snapshot, people: Sequence[str], message_id: str) -> Message:
    """Return the ping for people who have been seated from the waiting list."""
    words = Phrase(
        "{players}, you have a seat at {the_table}. To keep it, bet within a minute, as in "
        "{command}.",
        command=Usage(f"bet {table.view.rules.min_bet}"),
    )
    return _ping(table, words, people, message_id)


def link_to(table: Snapshot, locale: Locale, message_id: str = "") -> Link:
    return Link(locale.text("the table"), table.place, message_id or table.posted.message_id)


def _ping(table: Snapshot, words: Phrase, people: Sequence[str], message_id: str) -> Message:
    locale, players = locale_for(table.language), Listed([name_of(each) for each in people])
    line = locale.line(words.given(players=players, the_table=link_to(table, locale, message_id)))
    return Message([Text([line])], notify=people, locale=locale.code)


def _title(view: TableView, locale: Locale) -> str:
    return parts.title(parts.game_words(view).name, view.round_number, locale)


def _sitting_words(sitting: Sitting, locale: Locale) -> list[Fact]:
    if not sitting.rounds:
        return [Phrase("The table is closed.")]
    closed = Plural(
        "The table is closed, after {n} round of blackjack.",
        "The table is closed, after {n} rounds of blackjack.",
        sitting.rounds,
    )
    ranked = sorted(sitting.nets.items(), key=lambda item: -item[1])
    nets: list[Fact] = [[name_of(who), " ", Bold(locale.text(Signed(n)))] for who, n in ranked]
    if sitting.had_others:
        nets.append(Phrase("and others who left earlier"))
    return [closed, Listed(nets)] if nets else [closed]
