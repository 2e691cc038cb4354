"""Words for the Hi-Lo count: its tags, a typed count, and what may have caused a slip."""

import re
from collections.abc import Iterator

from core.chat.text.catalogue import Fact, Listed, Phrase, Signed
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted
from core.chat.text.typed_text import plain
from core.house.model.count_drill import Check, cards_of
from core.odds.counting import RANKS_BY_TAG, TAGS, running_count

_SIGNS = str.maketrans(
    {"\N{MINUS SIGN}": "-", "\N{HEAVY MINUS SIGN}": "-", "\N{HEAVY PLUS SIGN}": "+"}
    | dict.fromkeys("\N{VARIATION SELECTOR-16}", "")
)
_COUNT = re.compile(r"(?:([-+]) ?|±(?=0\b))?(\d\d?)[.!?]?", re.ASCII)


def signed(count: int) -> Fact:
    """Return a count with its sign, or a bare 0."""
    return Signed(count) if count else 0


def parse_count(typed: str) -> int:
    """Parse a count such as "3", "+3" or "- 2", or raise `Declined`."""
    if match := _COUNT.fullmatch(plain(typed).translate(_SIGNS)):
        return int("".join(match.groups("")))
    raise Declined(
        "{typed} is not a count. Use a small whole number, such as 3, 0 or -2.", typed=quoted(typed)
    )


def tag_words() -> list[Phrase]:
    """Return a phrase for each tag, with the ranks that have it."""
    return [sum_words(tag, _ranks(tag)) for tag in RANKS_BY_TAG]


def sum_words(count: int, cards: Fact) -> Phrase:
    """Return what some cards, or each of some ranks, add to the count."""
    return Phrase("<b>{tag}</b> for {ranks}", tag=signed(count), ranks=cards)


def cause_words(slip: Check) -> list[Fact]:
    """Return the lines that name the likely cause of a slip, or two causes as alternatives."""
    causes: list[Fact] = [*_likely_causes(slip)]
    if len(causes) < 2:
        return causes
    return [Phrase("One or the other would explain it:"), *(["• ", each] for each in causes[:2])]


def _likely_causes(slip: Check) -> Iterator[Phrase]:
    """Yield each single mistake that would give that very answer, the most telling first."""
    error = slip.answer - slip.count
    if slip.answer == -slip.count:
        yield Phrase("Only the sign was wrong.")
    if error == -slip.count_before:
        yield Phrase(
            "You may have started again from 0. The count carries on, here from {count}.",
            count=signed(slip.count_before),
        )
    for number, round_ in slip.rounds.items():
        if abs(error) > 1 and error == -running_count(cards_of(round_)):
            yield Phrase(
                "You may have left out round {number}, whose cards add up to {count}.",
                number=number,
                count=signed(-error),
            )
    for tag in {TAGS[card.rank] for card in cards_of(*slip.rounds.values())}:
        if error == -tag:
            yield Phrase("You may have missed one card: {ranks}.", ranks=_ranks(tag))
        elif error == -2 * tag:
            yield Phrase("You may have given one card the wrong sign: {ranks}.", ranks=_ranks(tag))


def _ranks(tag: int) -> Listed:
    return Listed([rank.replace("T", "10") for rank in RANKS_BY_TAG[tag]], "or")
