"""What an entrant's private table in a qualifier says of the tournament."""

from collections.abc import Iterator

from core.chat.text.catalogue import Fact, Phrase, Plural
from core.chat.text.locale import Locale
from core.chat.views.private import private_prompt
from core.chat.views.tournament import deadline_moment
from core.house.model.tournament import INTERVAL_SECONDS, Tournament
from core.house.tables.snapshot import Snapshot


def wait_for_final(tournament: Tournament) -> Phrase:
    """Return what to expect, for someone who has finished a qualifier that is still open."""
    return Phrase(
        "I will ping you if you reach the final. It begins {when} at the latest, and sooner if "
        "everyone finishes early.",
        when=deadline_moment(tournament, INTERVAL_SECONDS),
    )


def qualifier_prompts(table: Snapshot, tournament: Tournament, locale: Locale) -> Iterator[Fact]:
    sitting = table.view.sitting
    ((entrant, stack),) = sitting.stacks.items()
    if table.view.is_closed:
        yield Phrase("You have finished, with a stack of <b>{stack}</b>.", stack=stack)
        if tournament.unfinished == [entrant]:
            yield Phrase("You were the last to finish, so the qualifier is over.")
        else:
            yield wait_for_final(tournament)
        return
    yield Plural(
        "Your stack is <b>{stack}</b>, with {n} hand left. The qualifier closes {when}.",
        "Your stack is <b>{stack}</b>, with {n} hands left. The qualifier closes {when}.",
        tournament.terms.hands - sitting.rounds,
        stack=stack,
        when=deadline_moment(tournament),
    )
    yield private_prompt(table, Phrase("<b>Your move.</b>"), locale)
