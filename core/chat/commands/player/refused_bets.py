"""What an entrant is told when their typed `bet` can go to no tournament's table.

Such a bet may well be meant for the tournament, so it must not come out of their wallet instead.
"""

from core.chat.dispatch.call import Call
from core.chat.message import Mention, Usage
from core.chat.text.catalogue import Fact, Listed, Phrase
from core.chat.text.declined import Declined
from core.chat.text.refusal_words import explain
from core.house import refusals
from core.house.tournaments.tournament import Tournament


async def refusal_of_bet(call: Call, problem: Phrase, begun: list[Tournament]) -> Declined:
    """The refusal names the commands that do bet from a wallet."""
    commands: list[Fact] = [Usage("join")]
    if any(
        each.phase in ("seating", "final") and each.place.channel == call.place.channel
        for each in begun
    ):
        commands = [Phrase("{command} in another channel", command=Usage("join"))]
    if (await call.config()).settings.solo:
        commands.append(Usage("solo"))
    return Declined(
        "{problem} No chips were taken. To bet from your wallet, use {commands}.",
        problem=problem,
        commands=Listed(commands, "or"),
    )


def why_no_bet(call: Call, begun: list[Tournament]) -> Phrase:
    """Why the first of those tournaments takes no bet from the person, here and now."""
    if not begun:
        return Phrase("Your tournament has just ended.")
    tournament = begun[0]
    if call.person not in tournament.contenders:
        return Phrase("You are out of the tournament.")
    if tournament.phase in ("qualifier", "counting"):
        return explain(refusals.RunOver())
    if tournament.phase == "interval":
        return Phrase("The final has not begun.")
    if tournament.place.channel == call.place.channel:
        return explain(refusals.OutOfFinal())
    return Phrase(
        "Your final is in {channel}.", channel=Mention(tournament.place.channel, "channel")
    )
