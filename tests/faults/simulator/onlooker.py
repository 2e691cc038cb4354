"""Follows what the bots send to the channels, and what they answer."""

import asyncio
import re
from collections import Counter
from weakref import WeakKeyDictionary, WeakSet

from core.chat.live.message import Rendered
from core.chat.message import Message
from tests.faults.simulator.bots import CHEAP_EDIT_SECONDS, MOST_SKEW_SECONDS
from tests.faults.simulator.channels import has_moves, is_question, says
from tests.faults.simulator.platform import SERVING

_REPOST_SECONDS = 60
_SKEW_SECONDS = 2 * MOST_SKEW_SECONDS
_LANDING_SECONDS = 30
_NOT_DONE = (
    *("for an earlier moment", "Finish this hand first", "would stand as it is"),
    *("would twist until it has 15", "You could not come back"),
)


class Onlooker:
    def __init__(self, channels, witness):
        self.asking = Counter()
        """By place, the `table` commands that are being served."""
        self.unseen = set()
        """The tournaments whose result was turned away from their channel."""
        self._channels = channels
        self._witness = witness
        self._counts, self._expect = witness.counts, witness.expect
        self._posted_at = {}  # by place and message
        self._retries = WeakSet()  # the tasks that draw a table whose last draw failed
        self._in_play = WeakKeyDictionary()  # by task: the posts with moves as its first draw began
        self._solo_answers = []

    def watch(self, house, voice, keeper):
        """Nothing that they do is changed."""
        tables = house.live_tables
        begin, swap = tables.begin_render, tables.swap_posted
        answer, repost = keeper.answer, keeper.repost

        def in_play(timer):
            posts = self._channels[timer.place].posts
            return {each for each, post in posts.items() if has_moves(post.message)}

        def watched_begin(timer, render_id):
            if keeper.has_failed(timer):
                self._retries.add(asyncio.current_task())
            self._in_play.setdefault(asyncio.current_task(), in_play(timer))
            return begin(timer, render_id)

        def watched_repost(timer, *details, **options):
            # A slow task may have begun to draw in an earlier round, which has ended since.
            if (pending := keeper._pending.get(timer)) and pending.task in self._in_play:
                self._in_play[pending.task] &= in_play(timer)
            repost(timer, *details, **options)

        def watched_swap(timer, old, new):
            if old.message_id != new.message_id:
                self._replaced(self._channels[timer.place], old.message_id, new.message_id)
            return swap(timer, old, new)

        async def watched_answer(interaction, table, render_id):
            if (result := await answer(interaction, table, render_id)) is not Rendered.CURRENT:
                self._handed_on(table, keeper._pending.get(table.ref.timer))
            return result

        tables.begin_render, tables.swap_posted = watched_begin, watched_swap
        keeper.answer, keeper.repost = watched_answer, watched_repost
        for name in "post", "edit", "delete":
            setattr(voice, name, self._counted(getattr(voice, name)))

    def watch_tournaments(self, tournaments):
        """Nothing that they do is changed."""
        swap, give_up = tournaments.swap_posted, tournaments.give_up

        def watched_swap(timer, old, new):
            posts = self._channels[timer.place].posts
            for gone in (_message_ids(old) - _message_ids(new)) & posts.keys():
                posts[gone].replacers.add(asyncio.current_task())
            return swap(timer, old, new)

        def watched_give_up(snapshot):
            if snapshot.tournament.phase == "over":
                self.unseen.add(snapshot.tournament.id)
            return give_up(snapshot)

        tournaments.swap_posted, tournaments.give_up = watched_swap, watched_give_up

    def posted(self, channel, post):
        if post.message.controls or not says(post.message, "have a seat"):
            return
        since = asyncio.get_running_loop().time() - _LANDING_SECONDS
        for person in post.message.notify:
            seatings = self._witness.referee.seatings[channel.place, person]
            owed = [each for each in seatings if each.until > since and not each.was_pinged]
            self._expect(owed, f"{person} was pinged again for a seat in {channel.place.channel}")
            self._counts["waiters pinged"] += 1
            if owed:
                owed[0].was_pinged = True

    def shown(self, place, message, reader=None):
        self._witness.problems += self._witness.seals.leaks(place, message, reader)
        person = reader or (SERVING.get() and SERVING.get().person)
        self._witness.problems += self._witness.holes.leaks(place, message, person)

    def replied(self, delivery, message):
        if isinstance(message, Message):
            self.shown(delivery.place, message, delivery.person)
        else:
            self._witness.problems += self._witness.holes.leaks(delivery.place, message, None)
        if says(message, "left a solo hand unfinished"):
            untold = self._witness.untold[delivery.place.server, delivery.person]
            titles = f"{message.title} {message.blocks}"
            untold -= {int(number) for number in re.findall(r"· round (\d+)", titles)}
            self._counts["stood hands told"] += 1

    def answered(self, deed, delivery):
        witness, server = self._witness, deed.channel.place.server
        self._expect(delivery.was_finished, f"{deed.id} was not answered")
        witness.intent.answered(delivery)
        is_kept = (server, delivery.request_id) in witness.requests
        if deed.must_commit and not (is_kept or delivery.refusal or is_question(delivery.shown)):
            if deed.control.startswith("play:") and witness.referee.is_second_press(deed):
                self._counts["double clicks ignored"] += 1
            elif not any(says(each, words) for each in delivery.replies for words in _NOT_DONE):
                witness.problems.append(f"{deed.line or deed.control} was accepted, but not kept")
        # Any refused click may mend the channel's own table.
        if deed.is_solo and not (delivery.refusal and deed.message_id):
            self._solo_answers.append((deed, delivery))

    def check_solo_was_quiet(self):
        """Later, since a request may follow the answer."""
        for deed, delivery in self._solo_answers:
            what = deed.line or deed.control
            self._expect(not delivery.channel_requests, f"{what} made a channel request")
        self._solo_answers.clear()

    def _counted(self, request):
        def counted(place, *details):
            self._expect(place.channel, "a solo table made a channel request")
            if delivery := SERVING.get():
                delivery.channel_requests += 1
            return request(place, *details)

        return counted

    def _handed_on(self, table, pending):
        if pending and (message_id := table.posted.message_id) in pending.edited:
            post = self._channels[table.place].posts[message_id]
            if post.editor is asyncio.current_task():
                post.checker = pending.task

    def _replaced(self, channel, old_id, new_id):
        now, place, task = asyncio.get_running_loop().time(), channel.place, asyncio.current_task()
        self._posted_at.setdefault((place, new_id), now)
        old, new = channel.posts.get(old_id), channel.posts[new_id]
        if old:
            old.replacers.add(task)
        if not old or old.sitting != new.sitting:
            return
        if self.asking[place]:
            self._counts["reposts asked for"] += 1
        elif old.deleted_by or task in self._retries:
            self._counts["reposts forced by a fault"] += 1
        else:
            self._counts["reposts unasked"] += 1
            age, where = now - self._posted_at[place, old_id], f"the table in {place.channel}"
            is_buried = channel.seen_buried_at > now - _LANDING_SECONDS
            is_old = channel.keys_count and age > CHEAP_EDIT_SECONDS - _SKEW_SECONDS
            self._expect(
                age > _REPOST_SECONDS - _SKEW_SECONDS, f"{where} was reposted in {age:.0f} s"
            )
            self._expect(is_buried or is_old, f"{where} was reposted though it was in sight")
            # Another click's answer may show the deal while the repost is on its way.
            is_fresh = not (has_moves(new.message) and old_id in self._in_play[task])
            self._expect(is_fresh, f"{where} was reposted in mid-round")


def _message_ids(posted):
    return {posted.message_id, *posted.ping_id.split()}
