"""What a change of rules makes of a server's rules, and of those that its channels override."""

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
    """For a channel, a value of None hands that rule back to the server."""
    if scope == "server":
        rules = checked_rules(config.rules, changes)
        overrides = {
            channel: _under(rules, config.rules, own, channel)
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
    """By each channel whose game has changed, the playing rules that it had of its own."""
    dropped = {}
    for channel, own in old.overrides.items():
        game = new.overrides.get(channel, {}).get("game", new.rules.game)
        if game != own.get("game", old.rules.game):
            dropped[channel] = [name for name in PLAYING_RULES if name in own]
    return {channel: names for channel, names in dropped.items() if names}


def checked_rules(rules: Rules, changes: Named, channel: str | None = None) -> Rules:
    try:
        return amended(rules, changes)
    except ValidationError as error:
        problem = error.errors()[0].get("ctx", {}).get("error")
        if isinstance(problem, LimitsOutOfOrder | NotInGame):
            raise refusals.Contradiction(problem, channel) from None
        raise


def _under(server: Rules, former: Rules, own: Named, channel: str) -> Named:
    """A channel's override, once the server's rules have changed from `former`."""
    if server.game == former.game:
        checked_rules(server, own, channel)
        return own
    kept = own if "game" in own else without_playing_rules(own)
    checked_rules(server, kept, channel)
    # A channel with a game of its own plays on as it was.
    return _keeping(amended(former, own), server, own) if "game" in own else kept


def _changed(server: Rules, own: Named, changes: Named) -> Named:
    """A channel's override, with its own changes."""
    both = {**_starting_point(server, own, changes), **changes}
    named = {name: value for name, value in both.items() if value is not None}
    return checked_rules(server, named).model_dump(mode="json", include=set(named))


def _starting_point(server: Rules, own: Named, changes: Named) -> Named:
    """A new game starts from its defaults or, if it is inherited, from the server's rules."""
    game = {**own, **changes}.get("game") or server.game
    if game == own.get("game", server.game):
        return own
    kept = without_playing_rules(own)
    return _keeping(Rules(game=game), server, kept | {"game": game}) if changes["game"] else kept


def _keeping(wanted: Rules, server: Rules, own: Named) -> Named:
    """The override, with any of the wanted playing rules that the channel would not inherit."""
    inherited = amended(server, own)
    lacking = {name for name in PLAYING_RULES if getattr(inherited, name) != getattr(wanted, name)}
    return {**own, **wanted.model_dump(mode="json", include=lacking)}
