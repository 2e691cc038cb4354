"""What must be left of the tournaments once all have ended. Each check yields what is wrong."""

from adapters.redis.layout.keys import owner_of
from core.chat.text.locale import ENGLISH
from core.chat.views.tournament import tournament_message
from tests.faults.simulator.channels import buttons_of
from tests.faults.simulator.referee import name_of

_MAY_STAY = ("aside", "lock", "request")
"""These expire."""


async def store(redis, witness):
    """A damaged one no longer knows its qualifier tables, which close by themselves and expire."""
    for pattern in "*tournament*", "*qualifier*":
        for key in sorted(redis.client.scan_iter(pattern, 10_000)):
            is_orphan = any(f"qualifier%3A{name}" in key for name in witness.treasurer.damaged)
            if owner_of(key)[1] not in _MAY_STAY and not is_orphan:
                yield f"{key} has outlasted its tournament"
    for ref, state in witness.states.items():
        if state.reserved_for and not ref.is_private:
            yield f"the table in {name_of(ref)} is still kept for {state.reserved_for}"


async def results(channels, witness, onlooker, hurt):
    for over in witness.treasurer.tournaments.values():
        channel = channels[over.place]
        if over.id in witness.treasurer.damaged or over.id in onlooker.unseen:
            continue
        where = f"tournament {over.id} in {over.place.channel}"
        result = tournament_message(over, ENGLISH).blocks
        posts = channel.posts.values()
        if any(post.message.blocks == result and post.deleted_by != "bot" for post in posts):
            witness.counts["tournament results found in the channel"] += 1
        else:
            yield f"the channel has no result of {where}"
        for post in (*channel.notices(), *channel.calls()):
            is_its = buttons_of(post.message)[0].id.endswith(over.id)
            if is_its and not hurt & {post.sender, post.editor, *post.replacers}:
                yield f"{post.id} has outlasted {where}"
