"""One interaction being served, with all that a command needs at hand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from core.chat.deadline import Deadline
from core.chat.dispatch.speech import Speech
from core.chat.form import Field, Form
from core.chat.message import Mention, Message
from core.chat.platform import Interaction, Platform, Undelivered
from core.chat.table.painter import Painter
from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted, some_of
from core.chat.text.locale import Locale
from core.chat.tournament.announcer import Announcer
from core.game.actions import Action
from core.game.rules import Rules
from core.house.house import House
from core.house.people.person import solo_table
from core.house.place import Place, Server, TableRef
from core.house.refusals import NoTournament
from core.house.servers.config import Config
from core.house.store.transactions import NO_ROUND, CommitGate, Request
from core.house.tables.open_tables import OpenTables
from core.house.tables.snapshot import Played, Snapshot
from core.house.tournaments.tournament import Tournament, tournament_ref
from core.odds.solver import Solution

_CHANNELS_NAMED = 5
_SAVE = Phrase("Save")


class NotAdmin(Declined): ...


def deadline_of(interaction: Interaction) -> Deadline | None:
    return getattr(interaction, "deadline", None)


@dataclass
class Call:
    interaction: Interaction
    values: Mapping[str, str]
    """A command's options, or a form's fields."""
    speech: Speech
    house: House
    platform: Platform
    painter: Painter
    announcer: Announcer
    may_have_news: bool = True
    """An action finds that out with its lock, which spares a click a round trip."""
    _has_drawn: bool = False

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
        """For what the person alone sees."""
        return self.speech.in_private(self.interaction)

    @property
    def public_locale(self) -> Locale:
        return self.speech.in_public(self.interaction)

    @property
    def names(self) -> Mapping[str, str]:
        return getattr(self.interaction, "names", {})

    @property
    def request(self) -> Request:
        """It deals no round. The painter does, once it has drawn one."""
        id_, language = self.interaction.id, self.speech.for_opening(self.interaction)
        return Request(
            id_,
            self.place,
            self.person,
            self.names,
            NO_ROUND,
            language=language,
            gate=self._gate,
            account_created_at=getattr(self.interaction, "account_created_at", None),
        )

    @cached_property
    def _gate(self) -> CommitGate:
        deadline = deadline_of(self.interaction)
        return CommitGate(lambda: bool(deadline and deadline.is_missed))

    @property
    def ref(self) -> TableRef:
        """The table that the call is for."""
        return TableRef(self.place)

    @property
    def solo_ref(self) -> TableRef:
        return solo_table(self.server, self.person)

    async def table(self) -> Snapshot | None:
        return await self.house.tables.look(self.ref)

    async def solo_table(self) -> Snapshot | None:
        return await self.house.tables.look_unless_damaged(self.solo_ref)

    async def tournament(self, name: str | None = None) -> Tournament:
        """This channel's or, for a button, the one with that id wherever it is."""
        records = self.house.tournaments.records
        here = await records.at(tournament_ref(self.place))
        if here and here.phase != "over" and name in (None, here.id):
            return here
        running = await records.running(self.server)
        if name is None and running:
            channels = [Mention(each.place.channel, "channel") for each in running]
            raise Declined(
                "No tournament is on in this channel. Ask again in {channels}.",
                channels=some_of(channels, _CHANNELS_NAMED),
            )
        if name is None:
            raise NoTournament
        for each in running:
            if each.id == name:
                return each
        raise Declined("That tournament is over, or was cancelled.")

    async def begun_tournaments(self) -> list[Tournament]:
        """Those that the person has entered and that have begun, this channel's first."""
        entered = await self.house.tournaments.exits.tournaments_of(self.server, self.person)
        begun = [each for each in entered if each.phase != "entries"]
        return sorted(begun, key=lambda each: each.place.channel != self.place.channel)

    async def config(self) -> Config:
        return await self.house.config.of(self.server)

    async def rules(self) -> Rules:
        return (await self.config()).rules_at(self.place)

    async def table_rules(self) -> Rules:
        """Those of this channel's table, which during a final are the tournament's."""
        table = await self.house.tables.look_unless_damaged(self.ref)
        return table.view.rules if table and table.live_heat else await self.rules()

    async def solve(self, rules: Rules) -> Solution:
        if self.house.solutions.at_hand(rules) is None:
            await self.interaction.defer()
        return await self.house.solutions.solve(rules, self.person)

    async def act(self, action: Action) -> Played:
        """At this channel's table, which is then redrawn."""
        played = await self.house.tables.act(self.request, action)
        self.may_have_news = played.has_news
        self._has_drawn = await self.painter.show(played, self.interaction)
        return played

    async def act_in_sight(self, action: Action) -> Played:
        """Likewise, and the table comes down to the bottom of the channel if it may."""
        played = await self.house.tables.act(self.request, action)
        self.may_have_news = played.has_news
        self._has_drawn = await self.painter.show_in_sight(played, self.interaction)
        return played

    async def act_as_step(self, action: Action, step: str) -> Played:
        """Likewise, as one of several actions that the call makes."""
        open_tables = OpenTables(self.house.tables, self.request, self.painter)
        return await open_tables.act_at(self.ref, action, step)

    async def failure_to_draw(self) -> Undelivered | None:
        """Wait until this channel's table shows what was done, or give what kept it from that."""
        return None if self._has_drawn else await self.painter.failure_at(self.ref)

    async def reply(self, message: Message) -> None:
        await self.interaction.reply(replace(message, locale=self.locale.code))

    async def rewrite(self, message: Message) -> None:
        """Put it in place of the message that was clicked."""
        await self.interaction.replace(replace(message, locale=self.locale.code))

    async def say(self, what: Fact, /, **facts: Fact) -> None:
        await self.reply(self.locale.say(what, **facts))

    async def open(
        self, form_id: str, title: Phrase, fields: Sequence[Field], submit: Phrase = _SAVE
    ) -> None:
        locale = self.locale
        await self.interaction.open(Form(form_id, locale.text(title), fields, locale.text(submit)))

    def named_person(self) -> str:
        """Whom the option `person` names; the caller, if it was left out."""
        if (typed := self.values.get("person")) is None:
            return self.person
        if (person := self._mentioned(typed)) is None:
            raise Declined(
                "{typed} is not a person. Type @ and pick their name.", typed=quoted(typed)
            )
        return person

    def person_meant(self, text: str) -> str | None:
        """Whom a mention or a bare id names. They may have left, or never have been there."""
        if read_id := getattr(self.interaction, "read_id", None):
            found: str | None = read_id(text)
            if found:
                return found
        return self._mentioned(text)

    def _mentioned(self, text: str) -> str | None:
        people = [each.id for each in self.interaction.mentions(text) if each.kind == "person"]
        return people[0] if len(people) == 1 else None

    async def is_admin(self) -> bool:
        """Managers count."""
        rights = await self.interaction.rights()
        return rights.is_admin or (await self.config()).access.is_manager(self.person, rights.roles)

    async def check_admin(self) -> None:
        if not await self.is_admin():
            raise NotAdmin("Only this server's admins, and managers whom they name, can do that.")
