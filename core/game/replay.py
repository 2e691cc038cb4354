"""Checks a shoe's record by shuffling again and playing every round at a real table.

A replay cannot check what leaves no trace in the cards or payouts: `hinted`, an absence's reason,
whether an unmade move was affordable, unused rules, the first round's number, and missing last
rounds.
"""

from collections.abc import Iterator
from dataclasses import astuple, dataclass

from core.game import actions
from core.game.bets import Amounts
from core.game.log import Decided, Entry, Wagered
from core.game.moves import least_cost
from core.game.records import RoundRecord, ShoeRecord
from core.game.refusals import Refusal
from core.game.round import Round
from core.game.rules import MAX_BET
from core.game.shoe import Shoe
from core.game.shuffle import FairCards
from core.game.state import TableState
from core.game.table import Table

_AMPLE_FUNDS = 3 * MAX_BET


@dataclass
class WrongSeed:
    """The seed, table, number, decks and pack do not hash to the commitment."""

    found: str


@dataclass
class WrongCount:
    """A number in the record, named by `what`, differs from the number that the replay found."""

    what: str
    recorded: int
    replayed: int


@dataclass
class WrongShoe:
    """A round names another shoe, or was dealt after this shoe should have been retired."""

    round: int


@dataclass
class WrongEntry:
    """A round's recorded log differs from the replayed log at `position`, counted from 1."""

    round: int
    position: int
    recorded: Entry | None
    replayed: Entry | None
    """The replay's entry, or None if the table could not do what the record says."""


Difference = WrongSeed | WrongCount | WrongShoe | WrongEntry


def first_difference(record: ShoeRecord) -> Difference | None:
    """Replay a shoe's record. Return the first mismatch, or None if the record is valid."""
    return next(_differences(record), None)


def _differences(record: ShoeRecord) -> Iterator[Difference]:
    claim, rules = record.shoe, record.rounds[0].rules
    shoe = Shoe.new(claim.table, claim.number, rules, claim.seed, claim.seed)
    shoe.decks, shoe.pack = claim.decks, claim.pack  # The commitment covers these, not the rules'.
    if shoe.commitment != claim.commitment:
        yield WrongSeed(shoe.commitment)
    if claim.rounds != len(record.rounds):
        yield WrongCount("rounds", claim.rounds, len(record.rounds))
    for number, recorded in enumerate(record.rounds, start=claim.first_round):
        if recorded.number != number:
            yield WrongCount("the round's number", recorded.number, number)
        bets = [entry for entry in recorded.log if isinstance(entry, Wagered)]
        is_fit = not shoe.is_spent(recorded.rules) and not shoe.is_short_for(len(bets))
        if not is_fit or (recorded.table, recorded.shoe) != (claim.table, claim.commitment):
            yield WrongShoe(number)
        # Only the next shoe would use a new seed, so zero bytes will do.
        table = Table(TableState(recorded.rules, shoe), FairCards(random_bytes=bytes))
        replayed = _replay(table, bets, recorded, claim.contribution)
        for position in range(max(len(recorded.log), len(replayed), 1)):
            theirs, ours = _entry(recorded.log, position), _entry(replayed, position)
            if theirs != ours or ours is None:
                yield WrongEntry(number, position + 1, theirs, ours)
        if table.state.live_round:
            yield WrongEntry(number, len(replayed) + 1, None, None)
    if claim.cards_dealt != shoe.dealt:
        yield WrongCount("cards dealt", claim.cards_dealt, shoe.dealt)


def _replay(table: Table, bets: list[Wagered], record: RoundRecord, mix: str) -> list[Entry]:
    """Replay a record's bets and decisions as far as the table allows, and return the new log."""
    state = table.state
    try:
        for wagered in bets:
            table.apply(actions.Join(str(wagered.seat)), 0)
        for wagered in bets:
            amounts = Amounts(*astuple(wagered.bet))
            table.apply(actions.PlaceBet(str(wagered.seat), amounts, None, mix), 0, _AMPLE_FUNDS)
            mix = ""
        while (round_ := state.live_round) and isinstance(
            decided := _entry(record.log, logged := len(round_.log)), Decided
        ):
            _repeat(table, round_, decided)
            if len(round_.log) == logged:
                break
    except Refusal:
        pass  # The logs diverge here, and the caller reports the position.
    return state.round.log if state.round else []


def _repeat(table: Table, round_: Round, decided: Decided) -> None:
    player, now = str(decided.seat), table.state.deadline or 0
    if decided.absence == "timeout":
        now += round_.rules.turn_seconds
        if round_.phase == "turns":  # A record holds no times, only who timed out.
            for spot in round_.spots:
                spot.moved_at = 0 if spot.seat == decided.seat else now
        table.apply(actions.Tick(), now)
    elif decided.absence == "left":
        table.apply(actions.Leave(player), now)
    else:
        # A record holds no balance, but the moves that were open say what it could cover.
        could_pay = any(least_cost(move, 1) for move in decided.situation.moves)
        if decided.hinted:
            table.apply(actions.TakeHint(player), now)
        play = actions.Play(player, decided.move, insurance=decided.stake)
        table.apply(play, now, _AMPLE_FUNDS if could_pay else 0)


def _entry(log: list[Entry], position: int) -> Entry | None:
    return log[position] if position < len(log) else None
