"""Admins' changes to rules and settings. Each is logged in the commit that makes it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from core.house.model import refusals
from core.house.model.admin_log import AdminAct, Differences
from core.house.model.config import Access, Config, ServerSettings
from core.house.model.place import Server, TableRef
from core.house.servers.rule_changes import Scope, rules_in, with_rules
from core.house.servers.seasons import keeping_season_clock, kept_for_a_while
from core.house.servers.table_updates import Changed, TableUpdates
from core.house.store import stored
from core.house.store.changes import Change, expect_unchanged, log_act, save_config
from core.house.store.context import Context
from core.house.store.request import Request
from core.house.titles.champions import pass_champion_role
from core.house.titles.shops import Shops

Edit = tuple[Config, Config]
"""A server's config before and after a change."""


@dataclass
class ConfigEdits:
    """Reads and edits a server's config.

    An edit names only the values that it changes, so two admins do not undo each other's work.
    """

    context: Context
    table_updates: TableUpdates
    shops: Shops

    async def of(self, server: Server) -> Config:
        return await self.context.config(server)

    async def change_rules(
        self,
        request: Request,
        scope: Scope,
        changes: Mapping[str, Any],
        act: str = "rules",
    ) -> Edit:
        place = request.place

        def edit(config: Config) -> Config:
            return with_rules(config, scope, place, changes)

        def describe(old: Config, new: Config) -> Differences:
            return differences(rules_in(scope, old, place), rules_in(scope, new, place))

        channel = place.room if scope == "channel" else None
        return await self._edit(request, act, edit, describe, channel)

    async def remove_overrides(self, request: Request) -> Edit:
        """Remove every channel's own rules, even those of channels that no longer exist."""

        def edit(config: Config) -> Config:
            return config.with_changes(overrides={})

        def describe(old: Config, _: Config) -> Differences:
            return {"overrides": (list(old.overrides), [])}

        return await self._edit(request, "remove overrides", edit, describe)

    async def change_settings(self, request: Request, changes: Mapping[str, Any]) -> Edit:
        def edit(config: Config) -> Config:
            settings = ServerSettings.model_validate(dict(config.settings) | dict(changes))
            now = self.context.clock()
            calendar = config.calendar.changed(settings.timezone, settings.daily_resets, now)
            if settings.season_length != config.settings.season_length:
                # Neither a turn that has passed nor one that is at hand may end the season.
                config = kept_for_a_while(config, now)
            if settings.recap_channel != config.settings.recap_channel:
                config = config.with_changes(recap_language=request.language)
            return config.with_changes(settings=settings, calendar=calendar)

        return await self._edit(
            request, "settings", edit, lambda old, new: differences(old.settings, new.settings)
        )

    async def change_access(self, request: Request, changes: Mapping[str, Any]) -> Edit:
        def edit(config: Config) -> Config:
            access = Access.model_validate(dict(config.access) | dict(changes))
            return config.with_changes(access=access)

        return await self._edit(
            request, "settings", edit, lambda old, new: differences(old.access, new.access)
        )

    async def _edit(
        self,
        request: Request,
        act: str,
        edit: Callable[[Config], Config],
        describe: Callable[[Config, Config], Differences],
        channel: str | None = None,
    ) -> Edit:
        """Commit an edit, and update the table in the admin's channel. A job updates the others."""

        async def decide(now: float) -> tuple[Edit, list[Change]]:
            old = await self.of(request.place.server)
            new = edit(old)
            clock = await keeping_season_clock(self.context, request, old, new)
            if dict(new) == dict(old):
                return (old, new), clock
            logged = AdminAct(now, request.person, act, describe(old, new), channel=channel)
            changes = [
                save_config(new),
                log_act(logged),
                *await self._keeping_roles_apart(request.server, old, new),
                *clock,
            ]
            if new.settings.champion_role != old.settings.champion_role:
                changes += pass_champion_role(request.server, now)
            if changed := _what_tables_show(old, new):
                changes += self.table_updates.begin(request.place, changed, now)
            return (old, new), changes

        edited = await self.context.transact(request, decide)
        if changed := _what_tables_show(*edited):
            await self.table_updates.update(TableRef(request.place), changed)
        return edited

    async def _keeping_roles_apart(self, server: Server, old: Config, new: Config) -> list[Change]:
        """Refuse an edit by which a role that Upcard gives would make managers.

        Return the changes that make the commit conflict if the shop has changed meanwhile.
        """
        champions, managers = new.settings.champion_role, new.access.manager_roles
        if champions in managers:
            raise refusals.RoleIsListed(champions)
        if not (added := set(managers) - set(old.access.manager_roles)):
            return []
        if (shop := await self.shops.of(server)) is None:
            raise refusals.ShopDamaged
        if listed := added & shop.roles:
            raise refusals.RoleIsListed(min(listed))
        if sold := added.intersection(shop.sold_roles):
            raise refusals.RoleWasSold(min(sold))
        return [expect_unchanged(stored.SHOP.of(), shop)]


def _what_tables_show(old: Config, new: Config) -> Changed | None:
    if (old.rules, old.overrides) != (new.rules, new.overrides):
        return "rules"
    return "language" if old.settings.language != new.settings.language else None


def differences(old: BaseModel, new: BaseModel) -> Differences:
    return {name: (was, now) for (name, was), (_, now) in zip(old, new, strict=True) if was != now}
