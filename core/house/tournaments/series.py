"""Makes a new tournament, and finds what follows a series' tournament that has ended."""

import secrets
from dataclasses import replace

from core.house.model.calendar import moment_of
from core.house.model.config import Config
from core.house.model.place import Place
from core.house.model.series import Series
from core.house.model.tournament import PausedSeries, Tournament, TournamentTerms, heat_rules


def new_tournament(
    place: Place, terms: TournamentTerms, config: Config, start_at: float, now: float
) -> Tournament:
    """Return a tournament that takes entries, under the channel's present rules."""
    rules = heat_rules(config.rules_at(place))
    name = secrets.token_hex(4)
    return Tournament(
        name, place, terms, rules, start_at, now, announced_start=start_at, opened_at=now
    )


def resumed(paused: PausedSeries, config: Config, now: float) -> Tournament:
    """Return the series' first tournament that is still ahead. Missed ones are not made up."""
    zone = config.settings.timezone
    series = paused.series.still_ahead(zone, now)
    start_at = moment_of(series.local_start, zone)
    new = new_tournament(paused.place, paused.terms, config, start_at, now)
    return replace(new, series=series, language=paused.language)


def following(
    over: Tournament, series: Series, config: Config, now: float
) -> Tournament | PausedSeries:
    """Return the next tournament of the series, or the series itself if that must pause."""
    if over.outcome != "reset":  # A reset is no reason to leave out a start that is still ahead.
        series = series.one_later()
    series = replace(series, cancelled_in_a_row=over.cancelled_in_a_row, is_first=False)
    rest = PausedSeries(over.place, over.terms, series, over.language)
    if over.pauses_series or not config.access.allows(over.place):
        return rest
    # A late render of the last tournament must not pass for a render of the next.
    return replace(resumed(rest, config, now), version=over.version + 1)
