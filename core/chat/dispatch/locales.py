"""Picks the language in which to answer an interaction. A server's own setting comes first."""

from contextlib import suppress

from cachetools import LRUCache

from core.chat.platform import Interaction
from core.chat.text.languages import locale_for
from core.chat.text.locale import Locale
from core.house.model.place import Server
from core.house.servers.config_edits import ConfigEdits
from core.house.store.errors import StoreUnavailable

_MOST_SERVERS = 2000


class Locales:
    """Caches the language that each server had set when this process last read its config.

    The cache also supplies the language of an error message while the store is unavailable.
    """

    def __init__(self, config: ConfigEdits) -> None:
        self._config = config
        self._languages: LRUCache[Server, str] = LRUCache(_MOST_SERVERS)

    async def look_up(self, server: Server) -> None:
        """Read the server's setting, which another process may have changed."""
        with suppress(StoreUnavailable):
            self.note(server, (await self._config.of(server)).settings.language_or(""))

    def note(self, server: Server, language: str) -> None:
        """Cache a server's language that was read elsewhere. "" means that none is set."""
        self._languages[server] = language

    def of_server(self, server: Server, otherwise: str = "") -> Locale:
        return locale_for(self._languages.get(server) or otherwise)

    def in_private(self, interaction: Interaction) -> Locale:
        return self.of_server(interaction.place.server, interaction.locale)

    def in_public(self, interaction: Interaction) -> Locale:
        return self.of_server(interaction.place.server, public_language(interaction))


def public_language(interaction: Interaction) -> str:
    """Return the language for what everyone sees, on a server that has set none."""
    return interaction.server_locale or interaction.locale
