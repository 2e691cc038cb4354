"""Posts, edits and deletes a live message's pings to match those wanted, across processes.

An occasion is claimed in the store before its ping is sent, so that nobody is pinged twice.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from core.chat.live.message import LiveMessage, Ping, Rendered
from core.chat.live.posts import discard, key_for
from core.chat.platform import ChannelClosed, MessageGone, Platform, Throttled, Undelivered
from core.house.model.posted import LANDING_SECONDS, Posted
from core.house.scheduling.live import Subject

_UNSENT = "-"
"""The placeholder for the id of a ping that is claimed, but not known to have been sent."""
_TRIES = 4
"""How often a ping that must arrive is tried before play goes on without it."""


@dataclass
class Pings:
    subject: Subject[Any]
    platform: Platform

    def must_follow_message(self, live: LiveMessage) -> bool:
        """True if the pings are down to their last try, which waits for a render of the message.

        So a ping is given up only if it alone is refused, and never during an outage. Under a
        bar it does not wait, since an edit that works would hide that posts are barred.
        """
        is_unsent = any(_messages(live.posted).get(each) == _UNSENT for each in _vital(live))
        is_last_try = is_unsent and live.posted.ping_tries >= _TRIES - 1
        return is_last_try and not self.subject.outages.is_barred(live.timer)

    async def update(self, live: LiveMessage) -> Rendered:
        """Send the new pings, correct the outdated, and delete those that are no longer wanted."""
        posted, sent = live.posted, _messages(live.posted)
        claimed = {each: sent.get(each, _UNSENT) for ping in live.pings for each in ping.occasions}
        due, now = claimed.keys() - sent.keys(), self.subject.clock()
        missing = {each for each in _vital(live) if claimed[each] == _UNSENT}
        if missing & due:
            posted = posted._replace(pinged_at=now, ping_tries=1)
        elif missing and posted.pinged_at + LANDING_SECONDS <= now:
            if posted.ping_tries < _TRIES:
                posted = posted._replace(pinged_at=now, ping_tries=posted.ping_tries + 1)
                due = missing
            else:
                missing = set()
        if due or claimed != sent:
            if claimed.keys().isdisjoint(sent):
                posted = posted._replace(ping_edition=live.ping_edition)
            if not await self.subject.swap_posted(live.timer, live.posted, _with(posted, claimed)):
                return Rendered.OUTDATED
            for message_id in sorted({*sent.values()} - {*claimed.values(), _UNSENT}):
                await discard(self.platform, live.place, message_id)
            for ping in live.pings:
                missing -= await self._send(live, ping, [it for it in ping.occasions if it in due])
        if missing:
            return Rendered.DEFERRED
        if claimed and posted.ping_edition != live.ping_edition:
            with suppress(Undelivered):  # Play does not wait for this. A later render tries again.
                return await self._correct(live)
        return Rendered.CURRENT

    async def _correct(self, live: LiveMessage) -> Rendered:
        """Edit the sent pings to this edition's words. An edit notifies nobody."""
        sent = _messages(await self.subject.posted(live.timer))
        for ping in live.pings:
            for occasion, people in ping.occasions.items():
                if (ping_id := sent.get(occasion, _UNSENT)) != _UNSENT:
                    message = ping.render(people, live.posted.message_id)
                    with suppress(MessageGone):
                        await self.platform.pace(live.place, ping_id)
                        await self.platform.edit(live.place, ping_id, message)
        # Recorded even over a newer edition, whose edits these may have overwritten.
        old = await self.subject.posted(live.timer)
        new = old._replace(ping_edition=live.ping_edition)
        is_recorded = await self.subject.swap_posted(live.timer, old, new)
        return Rendered.CURRENT if is_recorded else Rendered.OUTDATED

    async def _send(self, live: LiveMessage, ping: Ping, occasions: Sequence[str]) -> set[str]:
        """Post one ping for those occasions. Return the occasions if the post has arrived."""
        if not occasions:
            return set()
        people = [person for each in occasions for person in ping.occasions[each]]
        # A retry repeats its key. Any other ping may recur after the first one has been deleted.
        moment = () if ping.must_arrive else (live.version, live.posted)
        key = key_for(live.subject_id, occasions, moment)
        try:
            message = ping.render(people, live.posted.message_id)
            ping_id = await self.platform.post(live.place, message, key)
        except Undelivered as error:
            if ping.must_arrive and isinstance(error, ChannelClosed | Throttled):
                await self._give_back_try(live)
                raise
            return set()
        await self._record(live, occasions, ping_id)
        return set(occasions)

    async def _give_back_try(self, live: LiveMessage) -> None:
        """Leave this try uncounted: a rate limit passes, and the house ends a bar that lasts."""
        old = await self.subject.posted(live.timer)
        new = old._replace(ping_tries=max(old.ping_tries - 1, 0))
        await self.subject.swap_posted(live.timer, old, new)

    async def _record(self, live: LiveMessage, occasions: Sequence[str], ping_id: str) -> None:
        while True:  # Other renders may record their own pings meanwhile.
            old = await self.subject.posted(live.timer)
            messages = _messages(old)
            if not (ours := {each: ping_id for each in occasions if messages.get(each) == _UNSENT}):
                if ping_id not in messages.values():
                    await discard(self.platform, live.place, ping_id)
                return
            new = _with(old, messages | ours)._replace(last_ping_id=ping_id)
            if await self.subject.swap_posted(live.timer, old, new):
                return


def _vital(live: LiveMessage) -> set[str]:
    """Return the occasions of the pings that must arrive."""
    return {each for ping in live.pings if ping.must_arrive for each in ping.occasions}


def _messages(posted: Posted) -> dict[str, str]:
    """Return the id of the ping for each occasion that is claimed."""
    return dict(zip_longest(posted.ping_for.split(), posted.ping_id.split(), fillvalue=_UNSENT))


def _with(posted: Posted, messages: Mapping[str, str]) -> Posted:
    occasions, ids = " ".join(messages), " ".join(messages.values())
    return posted._replace(ping_for=occasions, ping_id=ids, claims=posted.claims + 1)
