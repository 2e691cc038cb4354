"""What Discord's error codes mean for the bot."""

from core.chat.platform import ChannelClosed, MessageGone, Undelivered


class TokenDead(Undelivered):
    """The interaction was answered too late, or its token has expired."""


class BodyRefused(Undelivered):
    """Discord rejected the payload, as invalid or too large for example. Nothing was changed."""


class Blocked(BodyRefused):
    """The server's AutoMod blocked the message because of its text."""


class NoAccess(ChannelClosed):
    """The bot cannot see the channel."""


class UnknownMessage(MessageGone):
    """The message was deleted. For a post, that is the earlier message with the same nonce."""


class ThreadShut(MessageGone):
    """The thread is archived or locked."""


class UnknownUser(Undelivered):
    """No account has this id."""


class MissingPermission(ChannelClosed):
    """The bot lacks a permission. For a role, the role may also be above the bot's own."""


class UnknownMember(Undelivered):
    """The account is not in the server."""


class UnknownRole(Undelivered):
    """The role was deleted."""


class InvalidRole(Undelivered):
    """The role is not one that can be given."""


class NeedsTwoFactor(Undelivered):
    """The server demands two-factor authentication for this, which the bot's owner lacks."""


class Unexplained(Undelivered):
    """A 403 that says nothing about the channel, such as Cloudflare's. Nothing was changed."""


FAILURES: dict[int, type[Undelivered]] = {
    10003: ChannelClosed,  # unknown channel
    10004: ChannelClosed,  # unknown guild
    10007: UnknownMember,
    10008: UnknownMessage,
    10011: UnknownRole,
    10013: UnknownUser,
    10015: TokenDead,  # unknown webhook
    10062: TokenDead,  # unknown interaction
    40005: BodyRefused,  # too large
    50001: NoAccess,
    50006: BodyRefused,  # empty
    50013: MissingPermission,
    50027: TokenDead,  # invalid webhook token
    50028: InvalidRole,
    50035: BodyRefused,  # invalid
    50083: ThreadShut,  # archived
    60003: NeedsTwoFactor,
    160005: ThreadShut,  # locked
    200000: Blocked,
    400001: BodyRefused,  # no uploads in this server
}
"""The error to raise for each code. A 403 with any other code, or none, is `Unexplained`."""
