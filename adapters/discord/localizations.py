"""Reads a server's locale, and translates the slash commands' texts for Discord's locales."""

from functools import cache

import discord

from adapters.discord.api import Json
from core.chat.message import clip
from core.chat.text.catalogue import Phrase
from core.chat.text.languages import LOCALES, language_part
from core.chat.text.locale import ENGLISH

LONGEST_TEXT = 100


def server_locale(guild: Json, reported: str) -> str:
    """Return the locale that Discord reports for a server, or "" unless it is a Community server.

    Only a Community server can choose its locale. Every other server reports en-US.
    """
    return reported if "COMMUNITY" in guild.get("features", ()) else ""


def localized(field: str, phrase: Phrase) -> Json:
    """Return `field` in English and `<field>_localizations`, for a command's definition."""
    texts = {
        code: clip(locale.text(phrase), LONGEST_TEXT)
        for locale in LOCALES.values()
        if locale is not ENGLISH and (code := _discord_code(locale.code))
    }
    return {field: clip(ENGLISH.text(phrase), LONGEST_TEXT), f"{field}_localizations": texts}


@cache
def _discord_code(code: str) -> str | None:
    """Return Discord's locale code for one of Upcard's languages, or None if it has none.

    Of several matches the last in sort order wins. For Spanish that is es-ES, to which Discord
    falls back from es-419.
    """
    alike = [
        each.value for each in discord.Locale if code in (each.value, language_part(each.value))
    ]
    return max(alike, default=None)
