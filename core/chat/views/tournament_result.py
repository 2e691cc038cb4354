"""A tournament's result: who won, and the standings of its final."""

from collections.abc import Iterable, Iterator

from core.chat.message import Block, Line, Mention, Moment, Rows, Text
from core.chat.text.catalogue import Fact, Listed, Phrase, Plural, Several
from core.chat.text.facts import chips, hands
from core.chat.text.locale import Locale
from core.chat.text.stored_words import named
from core.house.model.champions import FEWEST_FOR_PRIZES
from core.house.model.results import Finalist, TournamentResult


def result_words(result: TournamentResult) -> Iterator[Fact]:
    first = [named(each.person) for each in result.finalists if each.place == 1]
    won = Plural("{people} wins the tournament!", "{people} win the tournament!", len(first))
    yield ["🏆 ", won.given(people=Listed(first, "and"))]
    yield Plural(
        "{n} person played for a pool of {chips}.",
        "{n} people played for a pool of {chips}.",
        result.players,
        chips=chips(result.pool),
    )
    if result.withheld_prize:
        yield Several(
            "Fewer than {n} people played, so the house did not add its {chips}.",
            FEWEST_FOR_PRIZES,
            chips=chips(result.withheld_prize),
        )


def finalist_rows(finalists: Iterable[Finalist], locale: Locale) -> Iterator[list[Line]]:
    for each in finalists:
        notes: list[Fact] = []
        if each.is_placed_by_qualifier:
            notes.append(Phrase("absent, so placed by the qualifier"))
        elif each.lasted is not None:
            notes.append(Phrase("out after {hands}", hands=hands(each.lasted)))
        if each.prize:
            notes.append(Phrase("wins <b>{chips}</b>", chips=chips(each.prize)))
        stack = Phrase("stack {amount}", amount=each.stack)
        yield locale.lines([f"{each.place}.", named(each.person), stack, Listed(notes)])


def last_result_blocks(
    result: TournamentResult, own_place: int | None, locale: Locale
) -> list[Block]:
    """Return a past result, with the reader's place if one is given."""
    ended = Phrase(
        "<b>The last tournament</b> in {channel} ended {when}.",
        channel=Mention(result.channel, "channel"),
        when=Moment(result.time),
    )
    blocks: list[Block] = [
        Text(locale.lines([ended, *result_words(result)])),
        Rows(list(finalist_rows(result.finalists, locale))),
    ]
    if own_place:
        own = Phrase("You finished <b>#{place}</b> of {players}.")
        blocks.append(Text([locale.line(own.given(place=own_place, players=result.players))]))
    return blocks
