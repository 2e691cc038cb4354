"""Random rules, seats and actions. The promises are checked after every single action."""

from collections import Counter
from random import Random

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from adapters.redis.layout.codec import STATE
from core.chat.files.shoe_file import dump_record, parse_record
from core.game import actions
from core.game.bets import Amounts
from core.game.cards import PACK, unpack_cards
from core.game.events import Paid, RoundEnded
from core.game.games import GAMES
from core.game.moves import Move
from core.game.payout import Payout
from core.game.refusals import Refusal
from core.game.replay import first_difference
from core.game.rules import Rules
from core.game.table import Table
from core.game.view import view_of
from tests.core.game.casino import Casino

PLAYERS = ["p1", "p2", "p3", "p4", "p5", "p6", "bot:basic:1", "bot:basic:2"]
RULES = {
    "decks": [1, 1, 2, 8],
    "penetration": [0.9, 0.9, 0.3, 0],
    "blackjack_pays": ["3:2", *Payout],
    "hole_card": ["peek", "european"],
    "double_on": ["any", "any", "9-11", "10-11", "none"],
    "max_hands": [4, 4, 3, 2, 1],
    "surrender": ["late", "early", "none"],
    "charlie": [0, 5, 6, 7],
    "side_bets": [["pairs", "21+3"], ["pairs"], []],
    "min_bet": [1, 10],
    "max_bet": [500, 25],
    "seats": [7, 7, 3, 2, 1],
    "bet_seconds": [20, 5, 600],
    "turn_seconds": [30, 5, 600],
    "pace": ["turns", "together"],
} | {name: [True, False] for name, field in Rules.model_fields.items() if field.annotation is bool}

SIMPLE_ACTS = ["Join", "BreakSilence", "Leave", "WithdrawBet", "TakeHint"]

players = st.sampled_from(PLAYERS)
seeds = st.integers(0, 2**32)
amounts = st.sampled_from([0, 0, 1, 15, 25, -1, 501, "min", "max", "half", "all"])


def random_rules(seed):
    chance = Random(seed)
    game = chance.choice(["classic", *GAMES])
    choices = RULES | GAMES[game].allows
    return {"game": game} | {name: chance.choice(values) for name, values in choices.items()}


class AnyGame(RuleBasedStateMachine):
    @initialize(seed=seeds)
    def open_a_table(self, seed):
        self.game = Casino(seed=seed, **random_rules(seed))
        self.game.wallets.update(dict.fromkeys(PLAYERS, 400) | {"p2": 40, "p3": 25})
        self.chips = sum(self.game.wallets.values())
        self.buttons = [self.game.state.decision]

    @rule(player=players, kind=st.sampled_from(SIMPLE_ACTS))
    def act(self, player, kind):
        self.attempt(getattr(actions, kind)(player))

    @rule(player=players, asked=st.none() | st.builds(Amounts, amounts, amounts), age=seeds)
    def press_a_betting_button(self, player, asked, age):
        recent = self.buttons[-5:]
        self.attempt(actions.PlaceBet(player, asked, recent[age % len(recent)], str(age)))

    @rule(seed=seeds, rounds=st.integers(2, 4), last_moves=st.sampled_from([30, 3, 0]))
    def play_rounds(self, seed, rounds, last_moves):
        chance = Random(f"{seed} {self.game.state.shoe.seed} {len(self.buttons)}")
        for most_moves in [30] * (rounds - 1) + [last_moves]:
            self.bet_and_play(chance, most_moves)

    def bet_and_play(self, chance, most_moves):
        stakes = [0, 0, 0, 2] if self.game.state.rules.side_bets else [0]
        bettors = chance.sample(PLAYERS, chance.randint(1, 7))
        for player in bettors:
            self.attempt(actions.Join(player))
        for player in [bettors[0], *bettors]:  # The first thinks again.
            asked = Amounts(chance.choice(["min", 15, 25]), *chance.choices(stakes, k=2))
            self.attempt(actions.PlaceBet(player, asked, contribution=str(chance.random())))
        if self.game.state.deadline and not self.game.waiting_for:
            self.tick_when_due(outage=False)
        for _ in range(most_moves):
            if self.game.waiting_for:
                self.game.now += chance.random()
                self.move(chance.choice(self.game.waiting_for), chance)
            if self.game.waiting_for and (roll := chance.random()) < 0.2:
                if roll < 0.1:
                    self.tick_when_due(outage=False)
                else:
                    self.attempt(actions.Leave(chance.choice(bettors)))

    @rule(player=players, seed=seeds)
    def play(self, player, seed):
        self.move(player, Random(seed))

    @rule(outage=st.booleans())
    def tick_when_due(self, outage):
        game = self.game
        if (due_at := game.state.due_at) is not None:
            before = STATE.dump_json(game.state)
            game.now = max(game.now, due_at) + 700 * outage
            assert self.attempt(actions.Tick(playable_since=game.now * outage))
            assert STATE.dump_json(game.state) != before

    @rule(seed=seeds, keeps_shoe=st.booleans())
    def change_rules(self, seed, keeps_shoe):
        kept = self.game.state.rules.model_dump(include={"decks", "penetration"})
        rules = random_rules(seed) | (kept if keeps_shoe else {})
        assert self.attempt(actions.ChangeRules(Rules(**rules)))

    @rule()
    def close(self):
        assert self.attempt(actions.Close())
        assert self.game.state.stakes().total() == 0

    def teardown(self):
        if not hasattr(self, "game"):
            return
        for _ in range(4 * (len(PLAYERS) + 1)):  # A nudge, a timeout and a seat to give, each.
            if self.game.state.live_round:
                self.tick_when_due(outage=False)
        assert not self.game.state.live_round
        self.close()
        records = self.game.shoe_records()
        assert sum(len(record.rounds) for record in records) == len(self.game.all(RoundEnded))
        for record in records:
            assert first_difference(parse_record(dump_record(record))) is None

    def move(self, player, chance):
        """Try every move that is not offered, and then one that is."""
        offered = self.game.moves(player).split()
        saved = STATE.dump_json(self.game.state)
        for move in Move:
            if move not in offered:
                with pytest.raises(Refusal):
                    self.game.do(actions.Play(player, move))
        assert STATE.dump_json(self.game.state) == saved
        if offered:
            weights = [8 if move in ("split", "insure") else 1 for move in offered]  # Rare chances.
            chosen = Move(*chance.choices(offered, weights))
            assert self.attempt(actions.Play(player, chosen, self.game.state.decision, "all"))

    def attempt(self, action):
        game = self.game
        before = STATE.dump_json(game.state)
        try:
            events = game.do(action)
        except Refusal:
            assert STATE.dump_json(game.state) == before
            return False
        assert sum(isinstance(event, RoundEnded) for event in events) <= 1
        assert (game.state.due_at is None) == game.state.is_closed
        assert game.state.live_round or len(game.seated) <= game.state.rules.seats
        waiting = [waiter.player for waiter in game.state.waiting_list]
        assert len({*waiting, *game.seated}) == len(waiting) + len(game.seated)
        assert not waiting or len(game.seated) >= game.state.rules.seats
        self.check_chips()
        self.check_cards()
        self.reload_and_check_secrets()
        self.buttons.append(game.state.decision)
        return True

    def check_chips(self):
        game = self.game
        won = sum(paid.settled.net for paid in game.all(Paid))
        assert sum(game.wallets.values()) + game.state.stakes().total() == self.chips + won
        assert min(game.wallets.values()) >= 0

    def check_cards(self):
        shoe, round_ = self.game.state.shoe, self.game.state.live_round
        if round_:
            out = [*round_.shown(), *round_.holes]
            assert len(out) == shoe.dealt - shoe.discards
            out += [] if shoe.refills else unpack_cards(shoe.seen)
            fresh_packs = max(0, shoe.refills - bool(shoe.discards))
            assert max(Counter(out).values()) <= shoe.decks + fresh_packs

    def reload_and_check_secrets(self):
        """Play goes on from the loaded copy. The old one has its secrets swapped for others."""
        game, old = self.game, self.game.state
        game.state = STATE.validate_json(STATE.dump_json(old))
        game.table = Table(game.state, game.cards)
        assert game.state == old
        view = view_of(game.state)
        assert not any(seed in repr(view) for seed in (old.shoe.seed, old.shoe.next_seed))
        old.shoe.order = "2C" * (len(old.shoe.order) // 2)
        if old.round and old.round.hole:
            others = [PACK["5C" if card.value == 10 else "KC"] for card in old.round.holes]
            old.round.hole, old.round.second_hole = [*others, None][:2]
        assert (view_of(old), old.shoe.view()) == (view, game.table.shoe_view())
        for player in game.waiting_for:
            assert Table(old, game.cards).situation(player, 50) == game.table.situation(player, 50)


TestAnyGame = AnyGame.TestCase
TestAnyGame.settings = settings(
    max_examples=32,
    stateful_step_count=30,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
