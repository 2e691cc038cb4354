"""The posts of a large tournament whose final is played at people's pace, in virtual time."""

from benchmarks.speed.regulars import BET, Party
from benchmarks.speed.virtual import VirtualDiscord, in_virtual_time
from core.house.model.tournament import FINAL_SEATS, REMINDER_SECONDS, SHORTEST_QUALIFIER_SECONDS

NOTICE_SECONDS = 3600
"""How far ahead the tournament must be opened, which gives it a reminder."""
_FINALS = {
    "2 to 6 s a move, in a quiet channel": {"thinking": (2, 6)},
    "2 to 6 s a move, amid chat": {"thinking": (2, 6), "is_chatty": True},
    "2 to 18 s a move, amid chat": {"thinking": (2, 18), "is_chatty": True},
}


class Finalists(Party):
    @property
    def shown(self):
        return [each for each in self.chat.client.messages() if "Tournament final" in each.text][-1]


async def measure(report, opening, people, most_posts):
    for name, manner in _FINALS.items():
        async with in_virtual_time(VirtualDiscord) as chat:
            party = Finalists(chat, people[:FINAL_SEATS], **manner)
            await _reach_final(chat, opening, people, party.people)
            started, earlier_posts = chat.clock.now, len(chat.posts)
            while "Leave" in party.shown.buttons:
                await party.play_round()
            minutes = (chat.clock.now - started) / 60
            await party.walk_away()
            assert any("🏆" in each.text for each in chat.client.messages()), "there is no result"
        posts, nudges = len(chat.posts), sum(each.is_ping for each in chat.posts[earlier_posts:-1])
        figures = f"{posts}, of which {nudges} hurry a player, in a final of {minutes:.0f} minutes"
        report.target(f"Posts at {name}", figures, f"at most {most_posts}", posts <= most_posts)


async def _reach_final(chat, opening, people, finalists):
    """A hand is enough to qualify, where nobody else plays."""
    client = chat.client
    await client.type("you", opening)
    for person in people:
        await client.type(person, "tournament join")
    await chat.wait(NOTICE_SECONDS - REMINDER_SECONDS + 1)
    reminded = {person for each in client.messages() for person in each.pinged}
    assert reminded == set(people), "the reminder is missing"
    await client.type("you", "admin tournament start")
    for person in finalists:
        await client.type(person, f"tournament play {BET}")
    await chat.wait(SHORTEST_QUALIFIER_SECONDS + 1)
    for person in finalists:
        await client.type(person, "tournament play")
