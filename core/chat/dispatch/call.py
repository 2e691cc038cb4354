"""One interaction being served, with all that a command needs at hand."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from core.chat.dispatch.invitations import with_invitation
from core.chat.dispatch.locales import Locales, public_language
from core.chat.dispatch.newcomers import Newcomers
from core.chat.form import Field, Form
from core.chat.live import reposts
from core.chat.live.keepers import Keepers
from core.chat.live.message import Rendered
from core.chat.message import Mention, Message
from core.chat.platform import Interaction, Platform, Undelivered
from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted, some_of
from core.chat.text.languages import locale_for
from core.chat.text.locale import Locale
from core.chat.views.next_steps import with_next_steps
from core.game.actions import Action
from core.game.rules import Rules
from core.house.house import House
from core.house.model.config import Config
from core.house.model.place import Place, Server, TableRef
from core.house.model.refusals import NoTournament
from core.house.model.tournament import Tournament
from core.house.store.errors import StoreUnavailable
from core.house.store.request import CommitGate, Request
from core.house.tables.snapshot import Played, Snapshot
from core.odds.solver import Solution

_CHANNELS_NAMED = 5
_SEVERAL = Phrase("Tournaments are on in {channels}. Ask again in the one that you mean.")
_SAVE = Phrase("Save")
_SHOWN_IN_CHANNEL = Phrase("You can see the result in the channel.")


class NotAdmin(Declined): ...


class SeveralTournaments(Declined): ...


@dataclass
class Call:
    """One interaction being served, with the helpers that its handler answers and acts by."""

    interaction: Interaction
    values: Mapping[str, str]
    """A command's options, or a form's fields."""
    locales: Locales
    house: House
    platform: Platform
    live: Keepers
    newcomers: Newcomers
    may_welcome: bool = True
    """False if a newcomer's welcome would be out of place in this call's answer."""
    may_invite: bool = False
    """True if a private answer is to mention a tournament that the caller could enter or play."""
    receipt: Phrase = _SHOWN_IN_CHANNEL
    """What was done, for a platform that needs an answer even when the channel shows the result."""
    may_have_news: bool = True
    """False once a table's lock has found no news for the person, which spares a read."""
    _is_shown: bool = False
    """True if the answer to the interaction has shown the channel's table as it is now."""

    @property
    def person(self) -> str:
        return self.interaction.person

    @property
    def place(self) -> Place:
        return self.interaction.place

    @property
    def server(self) -> Server:
        return self.interaction.place.server

    @property
    def locale(self) -> Locale:
        """The locale for messages that only the caller sees."""
        return self.locales.in_private(self.interaction)

    @property
    def public_locale(self) -> Locale:
        return self.locales.in_public(self.interaction)

    @cached_property
    def request(self) -> Request:
        interaction, deadline = self.interaction, self.interaction.deadline
        return Request(
            interaction.id,
            self.place,
            self.person,
            interaction.names,
            clicked_message=interaction.message_id,
            language=locale_for(public_language(interaction)).code,
            gate=CommitGate(lambda: bool(deadline and deadline.is_missed)),
            account_created_at=interaction.account_created_at,
        )

    @property
    def ref(self) -> TableRef:
        """This channel's table."""
        return TableRef(self.place)

    async def table(self) -> Snapshot | None:
        return await self.house.tables.look(self.ref)

    async def tournament(
        self, name: str | None = None, *, prefer: Callable[[Tournament], bool] = lambda _: True
    ) -> Tournament:
        """Return the running tournament with that id or, given none, the one that is meant.

        That is this channel's, or else the server's only one. If `prefer` holds for any of them,
        only those count. Raise a `Refusal` if there is no such tournament, or several.
        """
        records = self.house.tournaments
        here = await records.at(self.place)
        if here and here.phase != "over" and name in (None, here.id) and prefer(here):
            return here
        running = await records.running(self.server)
        if name is not None:
            if named := [each for each in running if each.id == name]:
                return named[0]
            raise Declined("That tournament is over, or was cancelled.")
        if not (likely := list(filter(prefer, running)) or running):
            raise NoTournament
        if len(likely := [each for each in likely if each.is_in(self.place)] or likely) == 1:
            return likely[0]
        channels = [Mention(each, "channel") for each in sorted(it.place.channel for it in likely)]
        raise SeveralTournaments(_SEVERAL.given(channels=some_of(channels, _CHANNELS_NAMED)))

    async def begun_tournaments(self) -> list[Tournament]:
        """Return the caller's tournaments that have begun, with this channel's first."""
        entered = await self.house.tournaments.entered_by(self.server, self.person)
        begun = [each for each in entered if each.phase != "entries"]
        return sorted(begun, key=lambda each: not each.is_in(self.place))

    async def config(self) -> Config:
        return await self.house.config.of(self.server)

    async def rules(self) -> Rules:
        return (await self.config()).rules_at(self.place)

    async def table_rules(self) -> Rules:
        """Return the rules of this channel's table, which in a final are the tournament's."""
        table = await self.house.tables.look_unless_damaged(self.ref)
        return table.view.rules if table and table.live_heat else await self.rules()

    async def solve(self, rules: Rules) -> Solution:
        return await self.house.solutions.solve(rules, self.person)

    async def act(
        self,
        action: Action,
        *,
        shown_rules: str | None = None,
        may_repost: bool = False,
        has_reply: Callable[[Played], object] = lambda _: False,
    ) -> Played:
        """Take an action at this channel's table, and have the table shown.

        With `may_repost`, a message that is buried or old moves to the bottom of the channel.
        If `has_reply` holds for the result, a click's first answer is left for the caller's reply,
        and an edit shows the table.
        """
        request = self.request._replace(shown_rules=shown_rules)
        played = self.note_result(await self.house.tables.act(request, action, publish=False))
        keeper, timer, self._is_shown = self.live.tables, self.ref.timer, False

        def may_move(table: Snapshot) -> bool:
            return reposts.may_repost(table, self.house.clock(), played)

        if replies_first := has_reply(played) and not self._needs_click_to_show(played):
            self.interaction.expect_reply()
        if may_repost and may_move(played.table) and self._is_buried_or_old(played.table):
            keeper.repost(timer, played.render_id, only_if=may_move)
            if played.has_dealt:
                # Should the repost fail, an acknowledged click lets an edit show the cards.
                with suppress(Undelivered):
                    await self.interaction.defer()
        elif played.table.is_shown_in(self.interaction.message_id) and not replies_first:
            result = await keeper.answer(self.interaction, played.table, played.render_id)
            self._is_shown = result is Rendered.CURRENT
        else:
            keeper.refresh(timer, played.render_id)
        return played

    async def act_as_step(self, action: Action, step: str) -> Played:
        """Take one of several actions at this channel's table. A background render shows it."""
        return await self.house.tables.act(self.request.part(step), action)

    def note_result(self, played: Played) -> Played:
        """Note the server's language and the news flag from an action's result, and return it."""
        self.locales.note(self.server, played.table.settings.language_or(""))
        self.may_have_news = played.has_news
        return played

    async def failure_to_show(self) -> Undelivered | None:
        """Wait for this channel's table to be rendered. Return the failure, if there is one."""
        return None if self._is_shown else await self.live.tables.failure_at(self.ref.timer)

    def _needs_click_to_show(self, played: Played) -> bool:
        """True if edits are failing, or if cards were dealt because the click can show them."""
        can_edit = self.platform.serves(self.server)
        return played.has_dealt or not can_edit or self.live.tables.has_failed(self.ref.timer)

    def _is_buried_or_old(self, table: Snapshot) -> bool:
        is_old = reposts.is_old(table, self.platform, self.house.clock())
        return is_old or reposts.is_buried(table, self.interaction)

    async def reply(self, message: Message) -> None:
        await self.interaction.reply(await self._completed(message))

    async def refuse(self, message: Message, field: str | None = None) -> None:
        """Refuse privately. If a submitted form can stay open, show the refusal at `field`."""
        await self.interaction.refuse(await self._completed(message), field)

    async def _completed(self, message: Message) -> Message:
        """Return a private answer with buttons for its next steps, a welcome and an invitation."""
        locale = self.locale
        if not message.table:
            message = with_next_steps(message, locale)
            if self.may_welcome:
                message = await self.newcomers.with_welcome(message, self.interaction, locale)
        if self.may_invite:
            with suppress(StoreUnavailable):
                if tournament := await self.house.entries.next_open_to(self.request):
                    message = with_invitation(message, tournament, locale)
        return replace(message, locale=locale.code)

    async def rewrite(self, message: Message) -> None:
        """Replace the message that was clicked with this message."""
        await self.interaction.replace(replace(message, locale=self.locale.code))

    async def say(self, what: Fact, /, **facts: Fact) -> None:
        await self.reply(self.locale.say(what, **facts))

    async def open(
        self, form_id: str, title: Phrase, fields: Sequence[Field], submit: Phrase = _SAVE
    ) -> None:
        locale = self.locale
        await self.interaction.open(Form(form_id, locale.text(title), fields, locale.text(submit)))

    def named_person(self) -> str:
        """Return the id of whom the option `person` mentions, or the caller's if it is absent."""
        if (typed := self.values.get("person")) is None:
            return self.person
        if (person := self._mentioned(typed)) is None:
            raise Declined(
                "{typed} is not a person. Type @ and pick their name.", typed=quoted(typed)
            )
        return person

    def person_meant(self, text: str) -> str | None:
        """Return the id in a mention or a bare id, if any. The person need not be a member."""
        return self.interaction.read_id(text) or self._mentioned(text)

    def _mentioned(self, text: str) -> str | None:
        people = [each.id for each in self.interaction.mentions(text) if each.kind == "person"]
        return people[0] if len(people) == 1 else None

    async def is_admin(self) -> bool:
        """True if the caller is an admin of the server, or a manager."""
        rights = await self.interaction.rights()
        return rights.is_admin or (await self.config()).access.is_manager(self.person, rights.roles)

    async def check_admin(self, advice: Phrase | None = None) -> None:
        if not await self.is_admin():
            why = Phrase("Only this server's admins, and managers whom they name, can do that.")
            raise NotAdmin(
                Phrase("{problem} {reason}", problem=why, reason=advice) if advice else why
            )
