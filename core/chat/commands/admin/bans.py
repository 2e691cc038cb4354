"""Barring a person from the game."""

from core.chat.command import Option
from core.chat.commands.admin.chips import reason_given
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import Mention, Usage
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted

routes = Routes(is_admin=True)

# Not a person's option, whose picker offers only those who are still on the server.
_WHO = Option("person", "Who: a mention, or the id of someone who has left", required=True)


@routes.command(
    "ban",
    "Bar someone from playing, claiming, gifts and the boards",
    _WHO,
    Option("reason", "For the log", kind="text"),
    costly=True,
)
async def ban(call: Call) -> None:
    whom, reason = _whom(call), reason_given(call)
    person, _ = await call.house.wallets.look_up(call.server, whom)
    is_known = person.wallet is not None or person.profile.revision
    if not (is_known or await call.interaction.is_person(whom)):
        raise Declined("{person} is a bot, or nobody that I can find.", person=Mention(whom))
    if not await call.house.bans.ban(call.request, whom, reason, call.painter):
        raise Declined("{person} is banned already.", person=Mention(whom))
    await call.say(
        "{person} is banned, and out of any tournament. A dealt hand stands, and their wallet "
        "stays. {command} lifts it.",
        person=Mention(whom),
        command=Usage("unban", admin=True),
    )


@routes.command("unban", "Lift a ban", _WHO)
async def unban(call: Call) -> None:
    whom = _whom(call)
    if not await call.house.bans.unban(call.request, whom):
        raise Declined("{person} is not banned.", person=Mention(whom))
    await call.say("{person} may play again.", person=Mention(whom))


def _whom(call: Call) -> str:
    typed = call.values["person"]
    if (whom := call.person_meant(typed)) is None:
        raise Declined(
            "{typed} is not a person. Type @ and pick their name, or give their id.",
            typed=quoted(typed),
        )
    return whom
