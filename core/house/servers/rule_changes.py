"""Applies a change of rules to a server's rules and to its channels' overrides."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import ValidationError

from core.game.rules import PLAYING_RULES, LimitsOutOfOrder, NotInGame, Rules
from core.house.model import refusals
from core.house.model.config import MAX_OVERRIDES, Config, amended, without_playing_rules
from core.house.model.place import Place

Scope = Literal["server", "channel"]
Named = Mapping[str, Any]


def rules_in(scope: Scope, config: Config, place: Place) -> Rules:
    return config.rules if scope == "server" else config.rules_at(place)


def with_rules(config: Config, scope: Scope, place: Place, changes: Named) -> Config:
    """Return the config with the rules changed for the server, or for the place's channel.

    For a channel, a value of None removes the override of that rule.
    """
    if scope == "server":
        rules = checked_rules(config.rules, changes)
        overrides = {
            channel: _rebased_override(rules, config.rules, own, channel)
            for channel, own in config.overrides.items()
        }
    else:
        own = _changed(config.rules, config.override_at(place), changes)
        rules, overrides = config.rules, {**config.overrides, place.room: own}
    overrides = {channel: own for channel, own in overrides.items() if own}
    if len(overrides) > MAX_OVERRIDES:
        raise refusals.TooManyOverrides(MAX_OVERRIDES)
    return config.with_changes(rules=rules, overrides=overrides)


def dropped_overrides(old: Config, new: Config) -> dict[str, list[str]]:
    """Return, for each channel whose game has changed, the playing rules that it overrode."""
    dropped = {}
    for channel, own in old.overrides.items():
        game = new.overrides.get(channel, {}).get("game", new.rules.game)
        if game != own.get("game", old.rules.game):
            dropped[channel] = [name for name in PLAYING_RULES if name in own]
    return {channel: names for channel, names in dropped.items() if names}


def checked_rules(rules: Rules, changes: Named, channel: str | None = None) -> Rules:
    """Return the amended rules. Raise `Contradiction` if they do not fit together."""
    try:
        return amended(rules, changes)
    except ValidationError as error:
        problem = error.errors()[0].get("ctx", {}).get("error")
        if isinstance(problem, LimitsOutOfOrder | NotInGame):
            raise refusals.Contradiction(problem, channel) from None
        raise


def _rebased_override(server: Rules, former: Rules, own: Named, channel: str) -> Named:
    """Return a channel's override after the server's rules change from `former` to `server`."""
    if server.game == former.game:
        checked_rules(server, own, channel)
        return own
    kept = own if "game" in own else without_playing_rules(own)
    checked_rules(server, kept, channel)
    # A channel with a game of its own keeps the playing rules that it had.
    return _with_playing_rules(amended(former, own), server, own) if "game" in own else kept


def _changed(server: Rules, own: Named, changes: Named) -> Named:
    """Return a channel's override with the changes applied and validated."""
    both = {**_starting_point(server, own, changes), **changes}
    named = {name: value for name, value in both.items() if value is not None}
    return checked_rules(server, named).model_dump(mode="json", include=set(named))


def _starting_point(server: Rules, own: Named, changes: Named) -> Named:
    """Return the override to apply a channel's changes to, which is `own` if the game stays.

    A game that the channel chooses starts from that game's defaults. A game that the channel
    inherits starts from the server's rules.
    """
    game = {**own, **changes}.get("game") or server.game
    if game == own.get("game", server.game):
        return own
    kept = without_playing_rules(own)
    return (
        _with_playing_rules(Rules(game=game), server, kept | {"game": game})
        if changes["game"]
        else kept
    )


def _with_playing_rules(wanted: Rules, server: Rules, own: Named) -> Named:
    """Return the override, plus each wanted playing rule that the channel would not inherit."""
    inherited = amended(server, own)
    lacking = {name for name in PLAYING_RULES if getattr(inherited, name) != getattr(wanted, name)}
    return {**own, **wanted.model_dump(mode="json", include=lacking)}
