"""Finds a time zone by its name, and guesses which zones other words may mean."""

import re
from functools import cache
from importlib.resources import files

from babel import Locale as Conventions

from core.chat.text.languages import LOCALES
from core.chat.text.typed_text import nearest, plain, unaccented

_MOST_GUESSES = 4

_ABBREVIATIONS = {
    "et est edt eastern": ["America/New_York"],
    "ct cst cdt central": ["America/Chicago"],
    "mt mst mdt mountain": ["America/Denver", "America/Phoenix"],
    "pt pst pdt pacific": ["America/Los_Angeles"],
    "akst akdt alaska": ["America/Anchorage"],
    "hawaii": ["Pacific/Honolulu"],
    "ast adt": ["America/Halifax", "America/Puerto_Rico", "Asia/Riyadh"],
    "brt brasilia": ["America/Sao_Paulo"],
    "art": ["America/Argentina/Buenos_Aires"],
    "bst british_summer uk england scotland wales britain": ["Europe/London"],
    "cest mez mesz central_european central_europe": [
        "Europe/Berlin",
        "Europe/Paris",
        "Europe/Madrid",
        "Europe/Rome",
    ],
    "eest eastern_european eastern_europe": ["Europe/Athens", "Europe/Helsinki", "Europe/Kyiv"],
    "msk мск": ["Europe/Moscow"],
    "wat": ["Africa/Lagos"],
    "eat": ["Africa/Nairobi"],
    "sast": ["Africa/Johannesburg"],
    "ist": ["Asia/Kolkata", "Europe/Dublin", "Asia/Jerusalem"],
    "pkt": ["Asia/Karachi"],
    "wib": ["Asia/Jakarta"],
    "sgt": ["Asia/Singapore"],
    "hkt": ["Asia/Hong_Kong"],
    "pht": ["Asia/Manila"],
    "jst": ["Asia/Tokyo"],
    "kst korea": ["Asia/Seoul"],
    "awst": ["Australia/Perth"],
    "acst acdt": ["Australia/Adelaide", "Australia/Darwin"],
    "aet aest aedt": ["Australia/Sydney", "Australia/Brisbane"],
    "nzt nzst nzdt": ["Pacific/Auckland"],
}
"""The zones that people mean by each of several words, which are mostly abbreviations."""
_MEANINGS = {word: zones for words, zones in _ABBREVIATIONS.items() for word in words.split()}

_UNITED_STATES = ["America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles"]
_LIKELIEST = {
    "150": ["Europe/London", "Europe/Berlin", "Europe/Athens", "Europe/Moscow"],
    "142": ["Asia/Kolkata", "Asia/Shanghai", "Asia/Tokyo", "Asia/Jakarta"],
    "002": ["Africa/Lagos", "Africa/Cairo", "Africa/Nairobi", "Africa/Johannesburg"],
    "005": ["America/Sao_Paulo", "America/Argentina/Buenos_Aires", "America/Bogota"],
    "009": ["Australia/Sydney", "Pacific/Auckland"],
    **dict.fromkeys(("019", "003", "US"), _UNITED_STATES),
    "AU": ["Australia/Sydney", "Australia/Brisbane", "Australia/Adelaide", "Australia/Perth"],
    "BR": ["America/Sao_Paulo", "America/Manaus"],
    "CA": ["America/Toronto", "America/Winnipeg", "America/Edmonton", "America/Vancouver"],
    "MX": ["America/Mexico_City", "America/Tijuana", "America/Cancun"],
    "RU": ["Europe/Moscow", "Asia/Yekaterinburg", "Asia/Novosibirsk", "Asia/Vladivostok"],
    "DE": ["Europe/Berlin"],
    "UA": ["Europe/Kyiv"],
}
"""The zones to suggest for a region, or for a country whose list in tzdata would mislead.

The keys are Babel's territory codes, of which the numbers are regions.
"""


def find_zone(typed: str) -> str | None:
    """Return the IANA name that was typed in any case, or None.

    EST and MST are not taken as names, since tzdata's zones of those names ignore daylight saving.
    """
    name = _as_name(typed)
    return None if name in ("est", "mst") else _zones().get(name)


def guess_zones(typed: str) -> list[str]:
    """Return the likeliest zones for an abbreviation, a region, a country or a city."""
    name = _as_name(typed)
    if re.search(r"\d", name):  # No guess for GMT+2, since Etc/GMT+2 is two hours behind.
        return []
    word = re.sub("(_standard|_daylight)?_time$", "", name).strip("/")
    guesses = _MEANINGS.get(word) or _in_territory(word) or _of_city(word.split("/")[-1])
    return guesses[:_MOST_GUESSES]


def _in_territory(word: str) -> list[str]:
    code = _territories().get(word, "")
    return _LIKELIEST.get(code) or _zones_by_country().get(code, [])


def _of_city(word: str) -> list[str]:
    cities = {
        name.split("/")[-1]: zone
        for name, zone in _zones().items()
        if "/" in name and not name.startswith("us/")
    }
    return [cities[city]] if (city := nearest(word, list(cities))) else []


def _as_name(typed: str) -> str:
    return re.sub(" ?/ ?", "/", unaccented(plain(typed).strip(" \"'"))).replace(" ", "_")


@cache
def _zones() -> dict[str, str]:
    """Map lower-case time zone names to real ones, from tzdata since hosts' own lists differ."""
    names = files("tzdata").joinpath("zones").read_text().split()
    return {name.casefold(): name for name in names}


@cache
def _territories() -> dict[str, str]:
    """Map each country's code, and each name of a country or a region in any locale, to a code."""
    codes = {"america": "019", "usa": "US"} | {
        code.casefold(): code for code in _zones_by_country()
    }
    for locale in LOCALES.values():
        for code, name in Conventions.parse(locale.conventions).territories.items():
            codes.setdefault(_as_name(name), code)
    return codes


@cache
def _zones_by_country() -> dict[str, list[str]]:
    zones: dict[str, list[str]] = {}
    for line in files("tzdata.zoneinfo").joinpath("zone.tab").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            country, _, zone, *_ = line.split("\t")
            zones.setdefault(country, []).append(zone)
    return zones
