"""What people decide for themselves: a break, a phrase, a share, and being forgotten."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from hashlib import sha256

from core.game.actions import ClearResult, Leave, WithdrawBet
from core.house import refusals
from core.house.chips.ledger import Movement
from core.house.coaching.grading import Coach
from core.house.people.boards import Exclude, Unrank, kept_boards, running_boards
from core.house.people.names import Names
from core.house.people.person import Profile, solo_table
from core.house.people.tallies import ClearTallies
from core.house.place import Place, Server, TableRef
from core.house.store.changes import Change, ErasePerson, ExpectChips, SaveProfile
from core.house.store.transactions import Request, Transactions
from core.house.tables.acting import Tables
from core.house.tables.admission import check_not_banned
from core.house.tables.open_tables import Display, OpenTables
from core.house.tables.past_rounds import PastRounds
from core.house.tournaments.exits import Exits

SHARE_SECONDS = 60


@dataclass
class Profiles:
    transactions: Transactions
    names: Names
    tables: Tables
    past_rounds: PastRounds
    coach: Coach
    exits: Exits

    async def take_break(self, request: Request, seconds: float, display: Display) -> float:
        """When the break ends. One that is running can only be lengthened."""

        def lengthen(profile: Profile, now: float) -> Profile:
            return replace(profile, break_until=max(profile.break_until, now + seconds))

        profile = await self._edit(request, lengthen)
        await self.exits.leave_everything(request, request.person, display)
        return profile.break_until

    async def set_phrase(self, request: Request, phrase: str) -> str:
        """Only its hash is kept, and given back. An empty phrase removes it."""
        digest = sha256(phrase.encode()).hexdigest() if phrase else ""
        await self._edit(request, lambda profile, _: replace(profile, phrase_hash=digest))
        return digest

    async def note_share(self, request: Request) -> None:
        """Refuses someone who may not post in the channel yet."""

        def note(profile: Profile, now: float) -> Profile:
            check_not_banned(profile, now)
            if profile.shared_at is not None and profile.shared_at + SHARE_SECONDS > now:
                raise refusals.SharedTooSoon(profile.shared_at + SHARE_SECONDS)
            return replace(profile, shared_at=now)

        await self._edit(request, note)

    async def check_may_forget(self, server: Server, person: str) -> None:
        """Once a tournament has begun, their buy-in is in its pool, or may yet come back."""
        if any(each.phase != "entries" for each in await self.exits.tournaments_of(server, person)):
            raise refusals.StillEntered

    async def forget(
        self, request: Request, display: Display, *, is_in_office: bool = False
    ) -> None:
        """Someone who still runs the house stays named beside what they did with it."""
        books, server = self.transactions.store.books, request.place.server

        async def decide(now: float) -> tuple[None, list[Change]]:
            person = await books.person(server, request.person)
            if await self.exits.tournaments_of(server, person.id):
                raise refusals.StillEntered
            if person.staked:
                raise refusals.StillPlaying
            config = await books.config(server)
            marker = replace(
                person.profile, phrase_hash="", left_with=person.funds(config.settings)
            )
            return None, [
                ExpectChips(person),
                Movement(person.id, "wallet", "house", person.wallet or 0, "forgotten"),
                ErasePerson(person.id),
                ClearTallies(person.id),
                Unrank(person.id, kept_boards(config.season, now)),
                # Their losses are erased, so their later wins alone must not rank them.
                Exclude(person.id, running_boards(config, now)),
                SaveProfile(person.id, marker, marker.marker_seconds(now)),
            ]

        await self.check_may_forget(server, request.person)
        await self._leave_every_table(request, display)
        await self.exits.withdraw_entries(request, request.person)
        await self.coach.catch_up(server)
        await self.transactions.run(request, decide)
        self.names.forget(server, request.person)
        await books.unname(server, request.person, as_admin=not is_in_office)

    async def _leave_every_table(self, request: Request, display: Display) -> None:
        """A hand among others is not given up for them. A solo hand would never end, so stands."""
        server, person = request.place.server, request.person
        books, solo = self.transactions.store.books, solo_table(server, person)
        open_tables = OpenTables(self.tables, request, display)
        await open_tables.act_everywhere(WithdrawBet(person), "withdraw")
        in_solo = (await books.table(solo, [person])).stakes.get(person, 0)
        entered = await self.exits.tournaments_of(server, person)
        buy_ins = sum(each.terms.buy_in for each in entered)
        if (await books.person(server, person)).staked > in_solo + buy_ins:
            raise refusals.StillPlaying
        await open_tables.act_everywhere(Leave(person), "leave", also=[solo])
        # A table remembers its players for a while after it has closed. Format 1 listed none.
        played_at = await self.transactions.store.tables.closed_tables(server)
        history = await self.past_rounds.history(server, person)
        played_at += [TableRef(Place(server, past.channel)) for past in history if past.channel]
        await open_tables.act_everywhere(ClearResult(person), "clear", also=played_at)

    async def _edit(self, request: Request, edit: Callable[[Profile, float], Profile]) -> Profile:
        async def decide(now: float) -> tuple[Profile, list[Change]]:
            person = await self.transactions.store.books.person(
                request.place.server, request.person
            )
            profile = edit(person.profile, now)
            keep_seconds = person._replace(profile=profile).keep_seconds(now)
            return profile, [SaveProfile(person.id, profile, keep_seconds)]

        return await self.transactions.run(request, decide)
