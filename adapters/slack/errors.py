"""What Slack's error codes mean for the bot."""

from core.chat.platform import Barrier

GONE = ("message_not_found", "cant_update_message", "edit_window_closed")
THROTTLED = ("ratelimited", "rate_limited", "message_limit_exceeded")
BLOCKS_REFUSED = ("invalid_blocks", "invalid_blocks_format", "msg_too_long", "msg_blocks_too_long")
DEAD_TOKEN = ("invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive")

_UNINVITED = ("not_in_channel", "channel_not_found")
_ARCHIVED = ("is_archived", "is_inactive")
_RESTRICTED = ("restricted_action", "posting_to_general_channel_denied")
_FORBIDDEN = (
    "access_denied",
    "app_access_restricted",
    "ekm_access_denied",
    "missing_scope",
    "no_permission",
    "team_access_not_granted",
)


def barrier_of(method: str, code: str, *, is_direct: bool) -> Barrier | None:
    """Return the barrier to posting that an error code indicates, or None for other errors.

    A barrier can end play, so a code that Slack adds later is none.
    """
    if not method.startswith("chat."):
        return None
    if code in _UNINVITED:
        return Barrier.DIRECT_MESSAGE if is_direct else Barrier.NOT_ADMITTED
    if code in _ARCHIVED:
        return Barrier.ARCHIVED_CHANNEL
    if code.startswith(_RESTRICTED):
        return Barrier.RESTRICTED_CHANNEL
    return Barrier.POLICY if code in _FORBIDDEN else None
