"""Words for an import of chips: how its file was read, what it would do, and what it did."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from core.chat.message import Code, Mention, Usage
from core.chat.text.catalogue import Fact, Listed, Phrase, Plural, Several
from core.chat.text.facts import chips, labelled, some_of
from core.chat.text.locale import Locale
from core.house.chips.credit import WALLET_CAP
from core.house.chips.import_plan import ImportPlan
from core.house.model.imports import Skip

MOST_NAMED = 10
"""The most changes, or people skipped for one cause, that a message lists. A file has all."""
_DWARFING_BETS = 100
"""How many maximum bets a wallet may hold before the preview warns that it dwarfs any round."""

_SKIPS: dict[Skip, Phrase] = {
    "infinite": Phrase("Skipped, since the amount is infinite: {people}"),
    "over_limit": Phrase("Skipped, since the amount is over {cap}: {people}", cap=WALLET_CAP),
    "forgotten": Phrase("Skipped, since they asked to be forgotten: {people}"),
    "staked": Phrase("Skipped, since they have chips on a table: {people}"),
}


class ColumnsRead(NamedTuple):
    """The labels of the columns that an import reads."""

    ids: Fact
    amounts: Sequence[Fact]
    """The label of the column of chips, or the labels of two columns that are added."""
    table: Fact
    """The label of the table that is read. It is empty unless the file holds several tables."""


class FileNotes(NamedTuple):
    """What a preview says about the file itself."""

    read: ColumnsRead
    left: Sequence[Fact]
    """The labels of the columns that the import leaves out."""
    total_row: int | None
    """The number of the last row, if it was left out as a total."""
    pages: int
    """How many pages the leaderboard has. Above 1, the file holds only one of them."""


def choice_words(choice: ColumnsRead, choices: Sequence[ColumnsRead], locale: Locale) -> str:
    """Return a menu's label for one way to read a file.

    The label names the column of ids only if the choices differ in that column.
    """
    first, *added = choice.amounts
    label: Fact = [first, *([" + ", each] for each in added)]
    if len({locale.text([each.ids]) for each in choices}) > 1:
        label = [choice.ids, " → ", label]
    return locale.text(labelled(choice.table, label) if choice.table else label)


def file_words(notes: FileNotes) -> list[Phrase]:
    (ids, (first, *added), table), words = notes.read, list[Phrase]()
    if notes.pages > 1:
        words.append(
            Several("<b>This file is one page of {n}.</b> Import the others too.", notes.pages)
        )
    if table:
        words.append(Phrase("I read the list {list}.", list=table))
    if added:
        read = Phrase("Ids come from {ids}, and chips from {cash} and {bank}, added together.")
        words.append(read.given(ids=ids, cash=first, bank=added[0]))
    else:
        words.append(Phrase("Ids come from {ids}, and chips from {column}.", ids=ids, column=first))
    if notes.left:
        words.append(Phrase("Left out: {columns}.", columns=some_of(notes.left, MOST_NAMED)))
    else:
        words.append(Phrase("No column was left out."))
    if notes.total_row:
        left = Phrase("The last row, row {number}, has no id and was left out.")
        words.append(left.given(number=str(notes.total_row)))
    return words


def consequence_words(plan: ImportPlan, max_bet: int) -> list[Phrase]:
    """Return warnings about effects of the import that the admin may not expect."""
    words = [Phrase("Imported wallets are unranked until their owners play.")]
    if rich := sum(amount > _DWARFING_BETS * max_bet for amount in plan.after.values()):
        words.append(
            Plural(
                "<b>{n} wallet would dwarf the maximum bet:</b> it holds over {times} times "
                "{rule}, which is {bet}. Scale the amounts down, or raise it with {command}.",
                "<b>{n} wallets would dwarf the maximum bet:</b> each holds over {times} times "
                "{rule}, which is {bet}. Scale the amounts down, or raise it with {command}.",
                rich,
                times=_DWARFING_BETS,
                rule=Code("max_bet"),
                bet=max_bet,
                command=Usage("set max_bet", admin=True),
            )
        )
    return words


def plan_words(plan: ImportPlan) -> list[Phrase]:
    words = _change_words(plan) if plan.after else [Phrase("No wallet would change.")]
    if plan.unchanged:
        words.append(
            Plural(
                "{n} wallet already holds its amount.",
                "{n} wallets already hold their amounts.",
                plan.unchanged,
            )
        )
    if plan.rounded:
        words.append(
            Plural(
                "{n} amount is a debt, which counts as 0, or is rounded down.",
                "{n} amounts are debts, which count as 0, or are rounded down.",
                plan.rounded,
            )
        )
    return words + skip_words(plan.skipped)


def skip_words(skipped: Mapping[str, Skip]) -> list[Phrase]:
    return [
        phrase.given(people=_some_of(people))
        for cause, phrase in _SKIPS.items()
        if (people := [person for person, why in skipped.items() if why == cause])
    ]


def _change_words(plan: ImportPlan) -> list[Phrase]:
    words: list[Phrase] = [
        Plural(
            "This sets <b>{n} wallet</b>, from {old} to {new}. It cannot be undone.",
            "This sets <b>{n} wallets</b>, from {old} to {new} in all. It cannot be undone.",
            len(plan.after),
            old=sum(filter(None, plan.before.values())),
            new=chips(sum(plan.after.values())),
        )
    ]
    for person, old in islice(plan.before.items(), MOST_NAMED):
        change = (
            Phrase("{person}: {new}, in a new wallet")
            if old is None
            else Phrase("{person}: {old} → {new}", old=old)
        )
        words.append(change.given(person=Mention(person), new=plan.after[person]))
    if (more := len(plan.after) - MOST_NAMED) > 0:
        words.append(
            Plural(
                "The attachment has {n} more change.", "The attachment has {n} more changes.", more
            )
        )
    return words


def _some_of(people: list[str]) -> Listed:
    named: list[Fact] = [Mention(person) for person in people[:MOST_NAMED]]
    if (more := len(people) - MOST_NAMED) > 0:
        named.append(Plural("{n} other", "{n} others", more))
    return Listed(named, "and")
