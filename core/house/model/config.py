"""A server's config: its rules, settings, access lists and calendar. This is a stored format."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from core.game.games import GAMES, GameName
from core.game.rules import MAX_BET, PLAYING_RULES, Rules
from core.house.model.calendar import Calendar, DailyResets, Period
from core.house.model.place import Place

MAX_OVERRIDES = 100
AUTO = "auto"
"""The value of the language setting when the server has chosen no language."""


class ServerSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    starting_chips: int = Field(
        1000, ge=0, le=MAX_BET, title="Starting chips", description="In each new wallet"
    )
    daily_chips: int = Field(
        500, ge=0, le=MAX_BET, title="Daily chips", description="What daily pays; 0 turns it off"
    )
    daily_hours: int = Field(
        24, ge=1, le=168, title="Hours between dailies", description="From one claim to the next"
    )
    gift_limit: int = Field(
        1000,
        ge=0,
        le=MAX_BET,
        title="Gift limit",
        description="The most that one person may receive in gifts in a day; 0 for no gifts",
    )
    rounds_per_day: int = Field(
        0,
        ge=0,
        le=100_000,
        title="Rounds per day",
        description="The most that one person may play in a day; 0 for no cap",
    )
    solo: bool = Field(True, title="Solo tables", description="People may play in private")
    solo_games: tuple[GameName, ...] = Field(
        tuple(GAMES),
        title="Solo games",
        description="What a solo player may choose besides the channel's game",
    )
    hurry_pings: bool = Field(
        True,
        title="Hurry pings",
        description="A public ping for someone who has used half their turn",
    )
    timezone: str = Field(
        "UTC", title="Time zone", description="Days and weeks start at midnight in this zone"
    )
    daily_resets: DailyResets = Field(
        "hours",
        title="Daily resets",
        description="hours: daily_hours after the last claim; midnight: as each day begins",
    )
    daily_streak_bonus: int = Field(
        0,
        ge=0,
        le=MAX_BET,
        title="Streak bonus",
        description="Added to a day's first daily for each earlier day of a streak, up to seven",
    )
    bailout_chips: int = Field(
        50,
        ge=0,
        le=MAX_BET,
        title="Bailout chips",
        description="What someone who is broke is topped up to, once an hour; 0 turns it off",
    )
    min_account_days: int = Field(
        7,
        ge=0,
        le=365,
        title="Minimum account age, in days",
        description="On Discord, days before an account may give chips or play for a pool",
    )
    season_length: Literal["manual", Period] = Field(
        "manual", title="Season length", description="How often a season ends by itself"
    )
    season_prize: int = Field(
        0,
        ge=0,
        le=MAX_BET,
        title="Season prize",
        description="Paid for a season's largest net, and again for its biggest win",
    )
    announce_channel: str = Field(
        "",
        title="Announcement channel",
        description="Where a season's end and the puzzle's recap are posted",
    )
    puzzle_recap: bool = Field(
        False,
        title="Puzzle recap",
        description="A daily post of yesterday's puzzle scores, which pings nobody",
    )
    champion_role: str = Field(
        "",
        title="Champion role",
        description="Passes to the winners of the latest tournament and of the last season",
    )
    language: str = Field(
        AUTO,
        title="Language",
        description="auto: each person's own; a table follows whoever opened it",
    )

    @property
    def recap_channel(self) -> str:
        """The channel in which the puzzle's recap is posted, or "" if there is no recap."""
        return self.announce_channel if self.puzzle_recap else ""

    def language_or(self, otherwise: str) -> str:
        """Return the server's language, or `otherwise` if the server has chosen none."""
        return otherwise if self.language == AUTO else self.language


class Access(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    channels: tuple[str, ...] = ()
    """The channels in which play is allowed. If there are none, play is allowed everywhere."""
    managers: tuple[str, ...] = ()
    manager_roles: tuple[str, ...] = ()

    def allows(self, place: Place) -> bool:
        return not self.channels or place.channel in self.channels or place.room in self.channels

    def is_manager(self, person: str, roles: frozenset[str]) -> bool:
        return person in self.managers or not roles.isdisjoint(self.manager_roles)


class Config(BaseModel):
    model_config = ConfigDict(frozen=True)

    revision: int = 0
    rules: Rules = Rules()
    overrides: Mapping[str, Mapping[str, Any]] = {}
    """For each channel with rules of its own, only the rules that the channel overrides."""
    settings: ServerSettings = ServerSettings()
    access: Access = Access()
    calendar: Calendar = Calendar()
    """The server's days and weeks. A change of the settings reaches it at the end of that day."""
    season: int = 1
    season_kept_until: float = 0
    """The season ends by itself at the first turn of the week or the month after this time."""
    recap_language: str = ""
    """The language of the admin who set the puzzle's recap up, for a server that sets none."""

    @property
    def season_ends_at(self) -> float | None:
        """When the season is due to end by itself, or None if only an admin ends it."""
        length = self.settings.season_length
        return None if length == "manual" else self.calendar.end_of(length, self.season_kept_until)

    def with_changes(self, **changes: Any) -> "Config":
        return Config(**dict(self) | changes)

    def override_at(self, place: Place) -> Mapping[str, Any]:
        return self.overrides.get(place.room, {})

    def rules_at(self, place: Place) -> Rules:
        return self._rules_by_channel.get(place.room, self.rules)

    def solo_games_at(self, place: Place) -> list[GameName]:
        """Return the games that a solo player may choose there. The channel's is always one."""
        offered = self.rules_at(place).game, *self.settings.solo_games
        return [game for game in GAMES if game in offered]

    def solo_rules_at(self, place: Place, chosen: GameName | None) -> Rules:
        """Return the rules for the chosen game, or the channel's if that game is not on offer."""
        rules = self.rules_at(place)
        return _with_game(rules, chosen) if chosen in self.settings.solo_games else rules

    @property
    def highest_min_bet(self) -> int:
        return max(rules.min_bet for rules in (self.rules, *self._rules_by_channel.values()))

    @cached_property
    def _rules_by_channel(self) -> dict[str, Rules]:
        return {channel: amended(self.rules, own) for channel, own in self.overrides.items()}


DEFAULT_CONFIG = Config()
"""The config of a server that has stored none."""


def amended(rules: Rules, changes: Mapping[str, Any]) -> Rules:
    """Return the rules with the changes applied. A change of game resets the playing rules."""
    is_same_game = changes.get("game", rules.game) == rules.game
    kept = dict(rules) if is_same_game else without_playing_rules(dict(rules))
    return Rules.model_validate(kept | dict(changes))


@lru_cache(maxsize=256)  # Every action at a solo table needs its rules.
def _with_game(rules: Rules, game: GameName) -> Rules:
    return amended(rules, {"game": game})


def without_playing_rules(rules: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in rules.items() if name not in PLAYING_RULES}
