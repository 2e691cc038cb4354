"""What people decide for themselves: a break, a shuffle phrase, a solo game, and sharing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from hashlib import sha256

from core.game.games import GameName
from core.house.model import refusals
from core.house.model.person import Profile
from core.house.people.removal import Removal
from core.house.scheduling.jobs import Job, Jobs
from core.house.store.changes import Change, save_profile
from core.house.store.context import Context
from core.house.store.request import Request
from core.house.tables.admission import check_not_banned

SHARE_SECONDS = 60


@dataclass
class Profiles:
    context: Context
    jobs: Jobs

    async def take_break(self, request: Request, seconds: float) -> float:
        """Begin a break, and return the time of its end. A running break can only be lengthened."""

        def lengthen(profile: Profile, now: float) -> Profile:
            return replace(profile, break_until=max(profile.break_until, now + seconds))

        removal = Removal(place=request.place, person=request.person)
        profile = await self._edit(request, lengthen, removal)
        await self.jobs.finish(removal)
        return profile.break_until

    async def set_phrase(self, request: Request, phrase: str) -> str:
        """Store and return the hash of a shuffle phrase. An empty phrase removes the hash."""
        digest = sha256(phrase.encode()).hexdigest() if phrase else ""
        await self._edit(request, lambda profile, _: replace(profile, phrase_hash=digest))
        return digest

    async def choose_solo_game(self, request: Request, game: GameName) -> None:
        await self._edit(request, lambda profile, _: replace(profile, solo_game=game))

    async def note_share(self, request: Request) -> None:
        """Start the cooldown of a share. Refuse someone who is banned, or has just shared."""

        def note(profile: Profile, now: float) -> Profile:
            check_not_banned(profile, now)
            if profile.shared_at is not None and profile.shared_at + SHARE_SECONDS > now:
                raise refusals.SharedTooSoon(profile.shared_at + SHARE_SECONDS)
            return replace(profile, shared_at=now)

        await self._edit(request, note)

    async def _edit(
        self, request: Request, edit: Callable[[Profile, float], Profile], job: Job | None = None
    ) -> Profile:
        async def decide(now: float) -> tuple[Profile, list[Change]]:
            person = await self.context.person(request.server, request.person)
            profile = edit(person.profile, now)
            keep_seconds = person._replace(profile=profile).keep_seconds(now)
            begun = job.begin(now) if job else []
            return profile, [save_profile(person.id, profile, keep_seconds), *begun]

        return await self.context.transact(request, decide)
