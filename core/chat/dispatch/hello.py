"""Says hello in a server that has just added the bot."""

import logging

from core.chat.live.posts import key_for, post_once
from core.chat.platform import Arrival, Platform, Undelivered
from core.chat.text.languages import locale_for
from core.chat.views.front_door import hello_message
from core.house.model.place import log_fields
from core.house.servers.config_edits import ConfigEdits
from core.house.servers.greetings import Greetings
from core.house.store.errors import StoreUnavailable

log = logging.getLogger(__name__)


async def say_hello(
    arrival: Arrival, platform: Platform, greetings: Greetings, configs: ConfigEdits
) -> None:
    """Post the hello if it is owed. A failure is not retried, since nobody asked for the post."""
    place, added_at = arrival.place, arrival.added_at
    try:
        if await greetings.claim_hello(place, added_at, was_connected=arrival.was_connected):
            config = await configs.of(place.server)
            locale = locale_for(config.settings.language_or(arrival.locale))
            hello = hello_message(config, place, locale)
            await post_once(platform, place, hello, key_for("hello", added_at))
    except (StoreUnavailable, Undelivered) as error:
        facts = {"error": str(error), **log_fields(place)}
        log.info("The hello in a new server was not posted", extra=facts)
