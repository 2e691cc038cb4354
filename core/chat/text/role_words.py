"""Why a role may not be listed, or could not be given."""

from core.chat.message import Mention
from core.chat.text.catalogue import Phrase
from core.house.model.roles import RoleProblem

_PROBLEMS: dict[RoleProblem, Phrase] = {
    "gone": Phrase("That role no longer exists."),
    "everyone": Phrase("Everyone has that role already."),
    "managed": Phrase("{role} belongs to a bot, an integration or a subscription."),
    "managers": Phrase("{role} makes its members managers, so it cannot be bought or won."),
    "powerful": Phrase(
        "{role} has Administrator, or a Manage, Kick, Ban, Timeout, Mute, Deafen, Move or "
        "Mention Everyone permission, so it cannot be bought or won."
    ),
    "powerful in a channel": Phrase(
        "A channel gives {role} a Manage, Mute, Deafen, Move or Mention Everyone permission, "
        "so the role cannot be bought or won."
    ),
    "beyond the admin": Phrase(
        "Only someone who could give {role} by hand may offer it. "
        "That takes the Manage Roles permission and a higher role."
    ),
    "no permission": Phrase("I need the Manage Roles permission to give or remove {role}."),
    "too high": Phrase(
        "{role} is not below my own role. An admin can drag mine above it, "
        "under Roles in the server's settings."
    ),
    "two-factor": Phrase(
        "This server lets me give or remove {role} only if the account that owns this bot "
        "has two-factor authentication."
    ),
    "refused": Phrase("Discord did not let me give or remove {role}."),
    "left": Phrase("{role} cannot be given to someone who has left the server."),
    "taken away": Phrase("A moderator took {role} away, so I do not give it again."),
    "too late": Phrase("The rental ended before I could give {role}."),
}
NO_ROLES = Phrase("This chat has no roles. I can give roles only on Discord.")


def bought_and_won_words(role: str) -> Phrase:
    return Phrase(
        "{role} is both for sale and the champion's role, so buyers will look like champions.",
        role=Mention(role, "role"),
    )


def role_problem_words(problem: RoleProblem, role: str) -> Phrase:
    return _PROBLEMS[problem].given(role=Mention(role, "role"))
