"""The faults that come from outside the bots: in Redis, in the clocks and in the channels."""

import asyncio
from dataclasses import dataclass

from adapters.redis.layout.keys import keys_of
from core.house.store import stored
from tests.faults.simulator.channels import Channel
from tests.faults.simulator.chaos import Chaos
from tests.faults.simulator.crowd import PEOPLE, Crowd
from tests.faults.simulator.guild import BY_HAND
from tests.faults.simulator.wire import RealRedis
from tests.faults.simulator.witness import Witness

_DAMAGE = (("state", '{"rules": {'), ("state", b"\xff\xfe"), ("version", "?"), ("posted", "7"))


@dataclass
class Upsets:
    chaos: Chaos
    redis: RealRedis
    witness: Witness
    bots: list
    channels: dict
    crowd: Crowd
    guilds: dict

    def maybe_strike(self):
        self._upset_store()
        self._upset_chat(self.chaos.choice(list(self.channels.values())))
        self._upset_roles(self.chaos.choice(list(self.guilds.values())))
        if running := self.witness.treasurer.stored:
            self._upset_tournament(*self.chaos.choice(list(running.items())))

    def _upset_store(self):
        chaos, redis, later = self.chaos, self.redis, asyncio.get_running_loop().call_later
        if chaos.strikes("flushed script cache"):
            redis.client.script_flush()
        if chaos.strikes("Redis out of memory"):
            redis.set_full(True)
            later(chaos.uniform(0, 2), redis.set_full, False)
        if chaos.strikes("Redis away"):
            redis.is_away = True
            later(chaos.uniform(0, 2), setattr, redis, "is_away", False)
        # Solo tables are many, and would draw most of the damage.
        for kind, is_private in ("damaged table", False), ("damaged solo table", True):
            refs = [
                ref
                for ref, state in self.witness.states.items()
                if ref.is_private == is_private and not state.is_closed
            ]
            if refs and not redis.is_full and chaos.strikes(kind):
                ref = chaos.choice(refs)
                if heat := self.witness.states[ref].live_heat:
                    self.witness.treasurer.note_damaged_heat(heat)
                redis.client.hset(
                    keys_of(ref.server).of_table("table", ref), *chaos.choice(_DAMAGE)
                )
        if chaos.strikes("clock jump"):
            chaos.choice(self.bots).set_clock()

    def _upset_chat(self, channel):
        chaos, later = self.chaos, asyncio.get_running_loop().call_later
        if (post := next(channel.tables(), None)) and chaos.strikes("deleted message"):
            post.deleted_by = "moderator"
        if channel.is_barred:
            return
        if chaos.strikes("lost permissions"):
            channel.is_barred = True
            later(chaos.uniform(1, 10), setattr, channel, "is_barred", False)
        elif channel.place.channel != "c0" and chaos.strikes("deleted channel"):
            channel.is_barred = True
            self._replace(channel)

    def _upset_roles(self, guild):
        chaos, later = self.chaos, asyncio.get_running_loop().call_later
        if chaos.strikes("lost permission to give roles"):
            guild.may_give_roles = False
            later(chaos.uniform(1, 15), setattr, guild, "may_give_roles", True)
        if chaos.strikes("member who leaves and joins again"):
            guild.rejoin(chaos.choice([each for each in PEOPLE if each != BY_HAND]))

    def _upset_tournament(self, place, name):
        chaos, treasurer = self.chaos, self.witness.treasurer
        if (post := next(self.channels[place].notices(), None)) and chaos.strikes(
            "deleted message"
        ):
            post.deleted_by = "moderator"
        if not self.redis.is_full and chaos.strikes("damaged tournament"):
            key = keys_of(place.server).declared(stored.TOURNAMENT.of(place))
            self.redis.client.hset(key, "json", "{")
            treasurer.damaged.add(name)

    def _replace(self, deleted):
        """People move on to a new channel, and leave their hands behind."""
        place = deleted.place._replace(channel=f"c{len(self.channels)}")
        self.channels[place] = Channel(place, deleted.keys_count, deleted.on_post, deleted.on_show)
        self.crowd.move(deleted, self.channels[place])
