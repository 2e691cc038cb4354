"""A real table with wallets and a clock, driven in the words of someone describing a hand."""

from collections import defaultdict
from copy import deepcopy

import pytest

from core.game import actions, events
from core.game.bets import Amounts
from core.game.moves import Move
from core.game.records import ShoeRecord
from core.game.rules import Rules
from core.game.state import TableState
from core.game.table import Table
from core.game.view import view_of
from tests.fakes.chance import RiggedCards

CHIPS = 10_000


class Casino:
    def __init__(self, cards="", *, seed=0, **rules):
        """`cards` go on top of the shoe. A rank with no suit is a spade."""
        self.cards = RiggedCards(seed)
        self.cards.stack(" ".join(card.ljust(2, "S") for card in cards.split()))
        self.state = TableState.new("t1", Rules(**rules), self.cards)
        self.table = Table(self.state, self.cards)
        self.wallets = defaultdict(lambda: CHIPS)
        self.events = []
        self.now = 1000.0

    def do(self, action):
        funds = self.wallets[action.player] if hasattr(action, "player") else 0
        happened = self.table.apply(action, self.now, funds)
        for event in happened:
            match event:
                case events.BetPlaced(player, bet):
                    self.wallets[player] -= bet.total
                case events.BetReturned(player, bet):
                    self.wallets[player] += bet.total
                case events.Raised(player, _, stake):
                    self.wallets[player] -= stake
                case events.Paid(player, settled):
                    self.wallets[player] += settled.payout
        self.events += happened
        return happened

    def refuses(self, refusal, action):
        before = deepcopy(self.state)
        with pytest.raises(refusal) as caught:
            self.do(action)
        assert self.state == before
        return caught.value

    def join(self, *players):
        for player in players:
            self.do(actions.Join(player))
        return self

    def bet(self, player, *amounts, **details):
        return self.do(actions.PlaceBet(player, Amounts(*amounts or [100]), **details))[-1]

    def play(self, moves, player=None):
        """Each move is made by `player`, or else by whoever the table is waiting for."""
        for move in moves.split():
            self.do(actions.Play(player or self.waiting_for[0], Move(move)))
        return self

    def wait(self, seconds):
        self.now += seconds
        self.do(actions.Tick())
        return self

    def stand_all(self):
        while self.waiting_for:
            self.play("decline" if self.state.round.phase == "offers" else "stand")

    def change(self, **rules):
        self.do(actions.ChangeRules(Rules(**self.state.rules.model_dump() | rules)))

    def net(self, player="p1"):
        return self.wallets[player] - CHIPS

    def moves(self, player="p1"):
        situation = self.table.situation(player, self.wallets[player])
        return " ".join(situation.moves) if situation else ""

    def hands(self, player="p1"):
        return [_ranks(hand) for hand in self.state.round.spot_of(player).hands]

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def shoe_records(self):
        rounds = [ended.record for ended in self.all(events.RoundEnded)]
        records = []
        for retired in self.all(events.ShoeRetired):
            its = [each for each in rounds if each.shoe == retired.shoe.commitment]
            records.append(ShoeRecord(max(each.format for each in its), retired.shoe, its))
        return records

    @property
    def dealer(self):
        """The cards that lie face up."""
        return _ranks(view_of(self.state).round.dealer)

    @property
    def waiting_for(self):
        round_ = self.state.live_round
        return [spot.player for spot in round_.waiting_for()] if round_ else []

    @property
    def seated(self):
        return [seat.player for seat in self.state.seats]


def deal(*hands, dealer, then="", bet=(100,), **rules):
    """p1, p2... bet and get these hands. `then` are the next cards, whoever draws them."""
    holdings = [holding.split() for holding in (*hands, dealer)]
    passes = [card for turn in (0, 1) for cards in holdings for card in cards[turn : turn + 1]]
    players = [f"p{number}" for number in range(1, len(hands) + 1)]
    casino = Casino(" ".join([*passes, then]), **rules).join(*players)
    for player in players:
        casino.bet(player, *bet)
    return casino


def _ranks(hand):
    return " ".join(card.rank for card in hand.cards)
