"""Words for a round in a person's history."""

from core.chat.message import Mention, Moment
from core.chat.text.catalogue import Phrase, Signed
from core.house.model.history import PastRound


def round_name(past: PastRound) -> Phrase:
    if past.tournament:
        name = (
            Phrase("Final, round {number}") if past.channel else Phrase("Qualifier hand {number}")
        )
    else:
        name = Phrase("Round {number}") if past.channel else Phrase("Solo round {number}")
    return name.given(number=str(past.number))


def round_summary(person: str, past: PastRound) -> Phrase:
    """Return where and when the person played the round, and what it came to."""
    if past.tournament and past.channel:
        summary = Phrase(
            "{person} played a tournament's final in {channel}, seat {seat}, {when}, "
            "and came out at <b>{net}</b> in tournament chips."
        )
    elif past.tournament:
        summary = Phrase(
            "{person} played a tournament's qualifier {when}, "
            "and came out at <b>{net}</b> in tournament chips."
        )
    elif past.channel:
        summary = Phrase(
            "{person} played in {channel}, seat {seat}, {when}, and came out at <b>{net}</b>."
        )
    else:
        summary = Phrase("{person} played solo {when}, and came out at <b>{net}</b>.")
    return summary.given(
        person=Mention(person),
        channel=Mention(past.channel, "channel"),
        seat=past.seat,
        when=Moment(past.time),
        net=Signed(past.net),
    )
