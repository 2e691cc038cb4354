"""What a server's settings give to someone who has no chips."""

from typing import NamedTuple

from core.house.model.calendar import DAY_SECONDS, HOUR_SECONDS
from core.house.model.config import Config


class Bailout(NamedTuple):
    top_up_to: int
    """0 where there are no bailouts."""
    wait_seconds: int
    """From one to the next."""
    is_raised: bool = False
    """True where `bailout_chips` could not pay for a bet."""


def bailout_of(config: Config) -> Bailout:
    """One that could not pay for a bet is raised, and rationed so as not to replace the daily."""
    settings, min_bet = config.settings, config.rules.min_bet
    if not settings.daily_chips:
        return Bailout(0, HOUR_SECONDS)
    if 0 < settings.bailout_chips < min_bet:
        return Bailout(min(min_bet, settings.daily_chips), DAY_SECONDS, is_raised=True)
    return Bailout(settings.bailout_chips, HOUR_SECONDS)


def most_for_the_broke(config: Config) -> int:
    """The most chips that one claim gives to an empty wallet."""
    return max(config.settings.daily_chips, bailout_of(config).top_up_to)
