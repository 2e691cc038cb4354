"""A role that an admin names for Upcard to give."""

from core.chat.dispatch.call import Call
from core.chat.message import Mention, WebAddress
from core.chat.text.catalogue import Phrase
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted, some_of
from core.chat.text.role_words import NO_ROLES, role_problem_words
from core.house.titles.role_service import RolesUnavailable

_CHANNELS_NAMED = 5


async def read_role(call: Call, typed: str) -> str:
    """Return the id of the role that the text names. Raise `Declined` if it may not be listed."""
    if not (service := call.platform.roles):
        raise Declined(NO_ROLES)
    role, manager_roles = _role_named(call, typed), (await call.config()).access.manager_roles
    try:
        facts = await service.facts(call.server)
        admin = await service.member(call.server, call.person)
    except RolesUnavailable:
        raise Declined("I could not read this server's roles. Please try again.") from None
    if not (problem := facts.problem_listing(role, manager_roles, admin)):
        return role
    why = role_problem_words(problem, role)
    if problem == "no permission":
        link = WebAddress(service.permission_link(call.server))
        why = Phrase("{why} Grant it with this link, then try again: {link}", why=why, link=link)
    elif problem == "powerful in a channel":
        channels = [Mention(each, "channel") for each in facts.channels_empowering(role)]
        named = some_of(channels, _CHANNELS_NAMED)
        why = Phrase("{why} See the permissions of {channels}.", why=why, channels=named)
    raise Declined(why)


def check_not_everyone(typed: str) -> None:
    if typed.strip() == "@everyone":  # Discord sends this as plain text.
        raise Declined(role_problem_words("everyone", ""))


def _role_named(call: Call, typed: str) -> str:
    """Return the id in a role's mention, or a bare id."""
    check_not_everyone(typed := typed.strip())
    match call.interaction.mentions(typed):
        case [Mention(role, "role")]:
            return role
        case [] if bare_id := call.interaction.read_id(typed):
            return bare_id
    raise Declined("{typed} is not a role. Type @ and pick one role.", typed=quoted(typed))
