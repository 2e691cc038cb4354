"""A tournament's final as the channel sees it. Its snapshot holds no bet before the deal."""

from collections.abc import Iterator
from functools import partial

from core.chat.message import Block, Bold, Line, Message, Rows, Text
from core.chat.text.catalogue import Fact, Listed, Phrase, Plural
from core.chat.text.facts import name_of
from core.chat.text.locale import Locale
from core.chat.text.shop_words import name_and_title
from core.chat.views import parts
from core.chat.views.detail import Detail, shortener
from core.game.heat import Heat
from core.house.tables.snapshot import Snapshot


def final_message(table: Snapshot, heat: Heat, locale: Locale, detail: Detail) -> Message:
    view, left = table.view, heat.hands - table.view.sitting.rounds
    if view.is_closed:
        heading, title = Phrase("Stacks at the end"), Phrase("Tournament final")
        was_played = heat.is_decided and not heat.is_deserted
        ending = Phrase("The final is over.") if was_played else Phrase("The final was stopped.")
        after: list[Block] = [Text([locale.line(ending)])]
    else:
        heading = Plural("Stacks, with {n} hand left", "Stacks, with {n} hands left", left)
        title = Phrase("Tournament final · hand {number} of {hands}")
        title = title.given(number=parts.hand_number(table), hands=heat.hands)
        after = [Text(locale.lines(_prompts(table, heat, locale)))]
        if detail >= Detail.SMALL_PRINT:
            after.append(parts.small_print(table, locale))
    stacks = Rows(list(_stack_rows(table, heat, locale)), locale.text(heading))
    blocks = [*parts.hands(table, locale, detail), *([stacks] if stacks.rows else []), *after]
    shorten = shortener(partial(final_message, table, heat, locale), detail)
    return parts.channel_table(table, blocks, locale.text(title), locale, shorten)


def _stack_rows(table: Snapshot, heat: Heat, locale: Locale) -> Iterator[list[Line]]:
    stacks, bets = table.view.sitting.stacks, {seat.player: seat.bet for seat in table.view.seats}
    for player in sorted(stacks, key=lambda each: (each in heat.lasted, -stacks[each])):
        doing: Fact = []
        if player in bets and not table.live_round:
            doing = Phrase("has bet") if bets[player] else Phrase("has not bet yet")
        elif player in heat.lasted and (heat.is_decided or table.live_heat):
            doing = Phrase("is out")
        name = name_and_title(player, table.titles)
        yield locale.lines([name, Bold(locale.text(stacks[player])), doing])


def _prompts(table: Snapshot, heat: Heat, locale: Locale) -> Iterator[Fact]:
    yield parts.prompt(table.view, locale)
    if not table.live_round:
        yield Phrase(
            "Bets are sealed until the deal, and a missed one is {least}. {player} acts first.",
            least=table.view.rules.min_bet,
            player=name_of(table.view.seats[0].player),
        )
    if heat.awaited:
        yield Phrase(
            "Still to come: {players}. Whoever has not bet or pressed Play by the deal is out.",
            players=Listed([name_of(player) for player in heat.awaited]),
        )
