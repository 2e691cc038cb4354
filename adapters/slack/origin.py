"""Records where an interaction began. A modal carries this, since its submission does not say."""

import json
from dataclasses import asdict, dataclass

from adapters.slack.api import ResponseUrl


@dataclass(slots=True)
class Origin:
    """The workspace, channel and message from which an interaction came, and its response URL."""

    team: str
    channel: str
    url: ResponseUrl
    message_id: str | None = None
    is_public: bool = False
    is_direct: bool = False
    """True if the channel is a direct message, between two people or more."""
    locale: str = ""
    """The person's locale when the form was opened, in which its amounts are shown and parsed."""

    def pack(self) -> str:
        """Serialise the origin for a modal's `private_metadata`. `unpack` reverses this."""
        return json.dumps(asdict(self))

    @classmethod
    def unpack(cls, metadata: str) -> "Origin":
        fields = json.loads(metadata)
        return cls(**fields | {"url": ResponseUrl(**fields["url"])})


def names_direct_message(channel_name: str) -> bool:
    """True if a channel's name is that of a direct message, between two people or a group.

    A group message's id looks like any channel's, and asking Slack would take another scope.
    """
    return channel_name == "directmessage" or channel_name.startswith("mpdm-")
