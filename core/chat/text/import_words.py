"""What an import of chips would do, and what it did."""

from collections.abc import Mapping
from itertools import islice

from core.chat.message import Mention
from core.chat.text.catalogue import Fact, Listed, Phrase, Plural, Several
from core.chat.text.facts import chips
from core.house.chips.credit import WALLET_CAP
from core.house.chips.import_plan import ImportPlan, Skip

MOST_NAMED = 10
"""Of the changes, and of those skipped for one cause. A file has the rest."""

_SKIPS: dict[Skip, Phrase] = {
    "infinite": Phrase("Skipped, since the amount is infinite: {people}"),
    "over_limit": Phrase("Skipped, since the amount is over {cap}: {people}", cap=WALLET_CAP),
    "forgotten": Phrase("Skipped, since they asked to be forgotten: {people}"),
    "staked": Phrase("Skipped, since they have chips on a table: {people}"),
    "earlier_click": Phrase(
        "Left alone, since an earlier click had already set or skipped them: {people}"
    ),
}


def plan_words(plan: ImportPlan, pages: int) -> list[Phrase]:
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
    if pages > 1:
        warning = Several("<b>This file is one page of {n}.</b> Import the others too.", pages)
        words.insert(0, warning)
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
