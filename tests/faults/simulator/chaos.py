"""Which faults strike, and a process that can die between any two steps."""

import asyncio
from collections import Counter
from random import Random

CHANCES = {
    # For each interaction
    "duplicated interaction": 0.02,
    "delayed interaction": 0.02,
    "expired token": 0.005,
    "flushed script cache": 0.002,
    "Redis out of memory": 0.001,
    "Redis away": 0.001,
    "deleted message": 0.003,
    "deleted channel": 0.0005,
    "lost permissions": 0.001,
    "damaged table": 0.001,
    "damaged solo table": 0.0005,
    "damaged tournament": 0.0002,
    "clock jump": 0.003,
    "lost permission to give roles": 0.003,
    "member who leaves and joins again": 0.003,
    # For each solo bet
    "wallet emptied under a bet": 0.03,
    # For each step
    "crash": 0.0005,
    "lock expired under its holder": 0.01,
    "slow commit": 0.005,
    "lost Redis request": 0.002,
    "lost Redis reply": 0.004,
    "late Redis request": 0.001,
    "platform 429": 0.005,
    "platform 5xx": 0.005,
    "platform 5xx with effect": 0.005,
    "platform time-out": 0.002,
    "platform time-out with effect": 0.002,
    "overtaken platform request": 0.02,
}


class Chaos(Random):
    def __init__(self, seed, stress=None):
        """`stress` fixes the chances of some faults, in every storm."""
        super().__init__(seed)
        self._stress = stress or {}
        self.injected = Counter()
        self.crashes = Counter()  # by step
        self.hurt = set()
        """The tasks in which a call has failed."""
        self._chances = {}

    def storm(self):
        """Each has its own mix, since one fault often hides the harm of another."""
        self._chances = {kind: each * self.choice((0, 1, 1, 4)) for kind, each in CHANCES.items()}
        self._chances |= self._stress

    def calm(self):
        self._chances = {}

    def strikes(self, kind):
        if self.random() >= self._chances.get(kind, 0):
            return False
        self.injected[kind] += 1
        return True

    async def travel(self, mean_seconds):
        """Park the task, so that the seed picks which one goes on next."""
        loop, seconds = asyncio.get_running_loop(), self.expovariate(1 / mean_seconds)
        if loop.is_free_for(seconds):
            loop.skip(seconds)
        else:
            await asyncio.sleep(seconds)


class Process:
    """Once dead, it sends and hears nothing more. What it had sent still arrives."""

    def __init__(self, chaos, on_death):
        self.is_dead = False
        self._chaos = chaos
        self._on_death = on_death

    async def call(self, step, request):
        self._may_crash("before", step)
        try:
            reply = await request()
        except Exception:
            self._chaos.hurt.add(asyncio.current_task())
            self._may_crash("after", step)
            raise
        self._may_crash("after", step)
        return reply

    def _may_crash(self, when, step):
        if not self.is_dead and self._chaos.strikes("crash"):
            self._chaos.crashes[f"{when} {step}"] += 1
            self.is_dead = True
            self._on_death()
        if self.is_dead:
            self._chaos.hurt.add(asyncio.current_task())
            raise asyncio.CancelledError
