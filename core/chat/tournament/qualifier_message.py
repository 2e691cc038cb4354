"""An entrant's private table in the qualifier."""

from collections.abc import Iterator, Sequence

from core.chat.message import Block, Message, Moment, Text, Usage
from core.chat.table import parts
from core.chat.table.buttons import qualifier_buttons
from core.chat.text.catalogue import Fact, Phrase, Plural
from core.chat.text.locale import Locale
from core.house.tables.snapshot import Snapshot
from core.house.tournaments.tournament import Tournament


def qualifier_message(
    table: Snapshot, tournament: Tournament, locale: Locale, remarks: Sequence[Fact] = ()
) -> Message:
    prompts = Text(locale.lines([*_prompts(table, tournament, locale), *remarks]))
    blocks: list[Block] = [*parts.hands(table, locale), prompts]
    if not table.view.is_closed:
        blocks.append(parts.small_print(table, locale))
    title = locale.text(
        "Qualifier · hand {number} of {hands}",
        number=parts.hand_number(table),
        hands=tournament.terms.hands,
    )
    summary = parts.summary(table.view, blocks, locale)
    buttons = qualifier_buttons(table, tournament.id, locale)
    return Message(blocks, title, summary, buttons, locale=locale.code)


def _prompts(table: Snapshot, tournament: Tournament, locale: Locale) -> Iterator[Fact]:
    sitting, rules = table.details.sitting, table.view.rules
    stack, when = sum(sitting.stacks.values()), Moment(tournament.deadline, "countdown")
    if table.view.is_closed:
        yield Phrase("You have finished, with a stack of <b>{stack}</b>.", stack=stack)
        yield Phrase("I will ping you if you reach the final.")
        return
    yield Plural(
        "Your stack is <b>{stack}</b>, with {n} hand left. The qualifier closes {when}.",
        "Your stack is <b>{stack}</b>, with {n} hands left. The qualifier closes {when}.",
        tournament.terms.hands - sitting.rounds,
        stack=stack,
        when=when,
    )
    if (round_ := table.live_round) is None:
        yield Phrase(
            "<b>Place your bet</b> ({least} to {most}), by a button or as in {command}.",
            least=rules.min_bet,
            most=rules.max_bet,
            command=Usage(f"tournament play {rules.min_bet}"),
        )
    elif round_.phase == "offers":
        yield Phrase("<b>{offers}?</b>", offers=parts.offers(round_, locale))
    else:
        yield Phrase("<b>Your move.</b>")
