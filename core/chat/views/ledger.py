"""The rows of a person's ledger, each of which says what the person won or lost."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.chat.message import Bold, Line, Mention, Moment
from core.chat.text.catalogue import Fact, Phrase, Signed, Term
from core.chat.text.facts import labelled
from core.chat.text.locale import Locale
from core.chat.text.shop_words import noted_title
from core.chat.text.stored_words import reason_words
from core.chat.text.typed_text import isolated
from core.game.outcomes import Outcome
from core.house.model.ledger import LedgerLine, Movement
from core.house.tables.kinds import SOLO


class Entry(NamedTuple):
    """One event in a ledger. A wager's settlement is one entry, though it may be two lines."""

    last_line: LedgerLine
    net: int


def entries(newest_first: Sequence[LedgerLine]) -> Iterator[Entry]:
    """Yield a ledger's entries, newest first.

    A wager settles in two steps: the house adds to the stake or takes from it, and then the rest
    goes to the wallet. A push has only the second step, and a total loss only the first.
    """
    lines = iter(newest_first)
    for line in lines:
        moved = line.movement
        if not _is_second_step(moved):
            yield Entry(line, moved.net)
        # The first step may have been trimmed from the ledger, which leaves the result unknown.
        elif (first := next(lines, None)) and first.movement.reason == moved.reason:
            yield Entry(line, first.movement.net)
        elif first:
            yield Entry(first, first.movement.net)


def ledger_row(entry: Entry, locale: Locale) -> list[Line]:
    line, moved = entry.last_line, entry.last_line.movement
    is_of_a_title = moved.reason.startswith("purchase")
    note = noted_title(moved.note) if is_of_a_title else isolated(moved.note)
    what = [labelled(reason_words(moved), note) if note else reason_words(moved), *_where(moved)]
    figure: Fact = Bold(locale.text(Signed(entry.net)))
    if moved.is_settlement:
        payout = moved.change_in("wallet")
        paid = Phrase(
            "(staked {stake}, got {payout} back)", stake=payout - entry.net, payout=payout
        )
        what += [" ", paid]
    elif "table" in (moved.source, moved.target) and not entry.net:
        figure = (
            Term("ledger", "{amount} staked", amount=moved.amount)
            if moved.target == "table"
            else Term("ledger", "{amount} back", amount=moved.amount)
        )
        what.insert(0, "· ")  # Or "250 staked" and "bet" would read as one phrase.
    holding: list[Fact] = [Phrase("wallet {amount}", amount=line.wallet)]
    if line.staked:
        holding += [", ", Term("ledger", "{amount} on tables", amount=line.staked)]
    return locale.lines([figure, what, ["· ", holding], ["· ", Moment(line.time)]])


def _is_second_step(moved: Movement) -> bool:
    is_push = moved.reason.endswith(Outcome.PUSH)
    return moved.is_settlement and moved.target == "wallet" and not is_push


def _where(moved: Movement) -> Iterator[Fact]:
    if moved.slot.partition(":")[0] == SOLO:
        yield [", ", Term("ledger", "solo")]
    elif moved.channel:
        yield [", ", Mention(moved.channel, "channel")]
    if moved.round:
        yield [", ", Phrase("round {number}", number=str(moved.round))]
