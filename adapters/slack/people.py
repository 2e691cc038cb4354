"""Looks up a person's rank, account and locale in Slack, since payloads carry none of them."""

from adapters.slack.api import CallRejected
from adapters.slack.markup import Json
from adapters.slack.workspaces import Workspace

_RANKS = ("is_admin", "is_owner", "is_primary_owner")
_NOT_FOUND, _NOT_VISIBLE = "user_not_found", "user_not_visible"


async def is_admin(workspace: Workspace, person: str) -> bool:
    """True if the person is an admin or owner of this workspace or of its Enterprise Grid.

    In a shared channel, a person may be an admin of another workspace, which does not count.
    """
    user = await _look_up(workspace, person)
    in_grid = user.get("enterprise_user") or {}
    # On a Grid, `team_id` may be missing, or be the organisation's or a sibling workspace's.
    if workspace.server.id in (user.get("team_id"), *(in_grid.get("teams") or ())):
        return _has_rank(user) or _has_rank(in_grid)
    if not _has_rank(in_grid):
        return False
    # Asked each time, since a workspace can join or leave a Grid.
    own_grid = (await workspace.api.call("auth.test")).get("enterprise_id")
    return bool(own_grid) and own_grid == in_grid.get("enterprise_id")


async def is_person(workspace: Workspace, person: str) -> bool:
    user = await _look_up(workspace, person)
    # Slackbot does not call itself a bot.
    return bool(user) and not (user.get("is_bot") or user.get("deleted") or person == "USLACKBOT")


async def has_account(workspace: Workspace, person: str) -> bool:
    """True if the id has an account, even one that is deactivated or hidden from the workspace."""
    try:
        await workspace.api.call("users.info", user=person)
    except CallRejected as declined:
        if declined.code not in (_NOT_FOUND, _NOT_VISIBLE):
            raise
        return declined.code == _NOT_VISIBLE
    return True


async def locale_of(workspace: Workspace, person: str) -> str:
    """Fetch the person's locale. Return "" for someone from another organisation."""
    return str((await _look_up(workspace, person, include_locale="true")).get("locale") or "")


def _has_rank(account: Json) -> bool:
    return any(account.get(rank) for rank in _RANKS)


async def _look_up(workspace: Workspace, person: str, **extras: str) -> Json:
    try:
        return dict((await workspace.api.call("users.info", user=person, **extras))["user"])
    except CallRejected as declined:
        if declined.code in (_NOT_FOUND, _NOT_VISIBLE):
            return {}
        raise
