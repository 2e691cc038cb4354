"""Asks the platform about a sample of a file's ids, since a rounded id looks like a real one."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from core.chat.files.balances.ids import may_be_floats
from core.chat.platform import Interaction, Undelivered
from core.chat.text.catalogue import Listed, Phrase, Plural
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted

SAMPLE_SIZE = 10
TIMEOUT_SECONDS = 3.0

_IDS_QUOTED = 3
_UNCHECKED = Phrase(
    "<b>I could not check that the ids are real accounts.</b> Look over the people below."
)
_MAY_BE_ROUNDED = Phrase(
    "The ids look as if a program may have rounded them. If so, these chips go to nobody."
)


async def check_ids(interaction: Interaction, people: Sequence[str]) -> list[Phrase]:
    """Look up a sample of the ids, and return warnings for the import's preview.

    Raise `Declined` if most of the sample are unknown, or if any is and the ids look rounded.

    It makes at most `SAMPLE_SIZE` requests, and waits at most `TIMEOUT_SECONDS` for them.
    """
    size = min(SAMPLE_SIZE, len(people))
    sample = [people[index * len(people) // size] for index in range(size)]
    answers: dict[str, bool] = {}

    async def ask(person: str) -> None:
        with suppress(Undelivered, TimeoutError):
            async with asyncio.timeout(TIMEOUT_SECONDS):
                answers[person] = await interaction.has_account(person)

    await asyncio.gather(*map(ask, sample))
    unknown = [person for person in sample if answers.get(person) is False]
    named = Listed([quoted(person) for person in unknown[:_IDS_QUOTED]], "and")
    # A float leaves many real ids as they were, so there one unknown id condemns the file.
    is_suspect = may_be_floats(sample)
    if len(unknown) > size / 2 or (unknown and is_suspect):
        raise Declined(
            "Ids in that file are nobody's here, such as {ids}, so nothing was imported. "
            "They were probably rounded by a spreadsheet or a script, or come from another chat. "
            "Start again from the original file, and keep its ids as text.",
            ids=named,
        )
    warnings: list[Phrase] = []
    if unknown:
        warnings.append(
            Plural(
                "<b>{n} of the {sampled} ids that I checked is nobody's:</b> {ids}",
                "<b>{n} of the {sampled} ids that I checked are nobody's,</b> such as {ids}",
                len(unknown),
                sampled=len(answers),
                ids=named,
            )
        )
    if len(answers) < size:
        warnings += [_UNCHECKED, _MAY_BE_ROUNDED] if is_suspect else [_UNCHECKED]
    return warnings
