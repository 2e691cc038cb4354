"""What must hold of each commit that touches a tournament. The shares are spelled out again."""

from collections import Counter, defaultdict

from core.house.model.ledger import Movement
from core.house.store import stored
from core.house.store.changes import Delete, Put

_STACK = 1000
_LEGS = {
    ("wallet", "table"): "paid in",
    ("table", "wallet"): "returned",
    ("table", "house"): "pooled",
    ("house", "wallet"): "won",
}


def is_tournament_money(change):
    return isinstance(change, Movement) and change.slot == "tournament"


def _milestone(tournament):
    if tournament.outcome:
        return f"tournaments ended: {tournament.outcome}"
    return f"tournaments that reached: {tournament.phase}"


class Treasurer:
    def __init__(self, counts):
        self.tournaments = {}  # by id, each as it was last saved
        self.stored = {}  # by place: the id
        self.damaged = set()  # ids
        self._counts = counts
        self._held = defaultdict(dict)  # by id and person
        self._nets = defaultdict(Counter)  # by id and person, in the final
        self._players = defaultdict(set)  # by id: those who have had a bet in or been dealt to

    def note_heat(self, state):
        self._players[state.live_heat.name].update(
            seat.player for seat in state.seats if seat.bet or seat.last_bet
        )

    def note_damaged_heat(self, heat):
        """A damaged qualifier table shows nothing of its player, who is therefore refunded."""
        self._players[heat.name].difference_update(heat.players)

    def note_final_round(self, name, record, players):
        for seat, player in enumerate(players, start=1):
            self._nets[name][player] += sum(each.net for each in record.settled(seat))

    def judge(self, changes):
        """Yields what is wrong."""
        legs = defaultdict(Counter)
        for each in filter(is_tournament_money, changes):
            legs[_LEGS[each.source, each.target]][each.person] += each.amount
        writes = [each for each in changes if isinstance(each, Put | Delete)]
        match [each for each in writes if each.key.declaration is stored.TOURNAMENT]:
            case [Put(value=new)]:
                yield from self._save(new, legs)
            case [Delete(key=key)]:
                yield from self._drop(self.stored.pop(key.name), legs)
            case [Delete(key=key), Put(value=next_in_series)]:
                yield from self._drop(self.stored.pop(key.name), legs)
                yield from self._save(next_in_series, defaultdict(Counter))
            case _ if legs:
                yield f"{dict(legs)} moved with no change to a tournament"

    def _save(self, new, legs):
        old = self.tournaments.get(new.id)
        last = self.tournaments.get(self.stored.get(new.place))
        self.tournaments[new.id], self.stored[new.place] = new, new.id
        if last and last.id != new.id and last.phase != "over":
            yield f"tournament {last.id} was overwritten"
        if old and old.phase == "over":
            if legs or new.outcome != old.outcome:
                yield f"tournament {new.id} ended twice"
            return
        yield from self._buy_ins(new.id, legs)
        is_held = new.terms.buy_in and new.phase != "over"
        came = [each for each in new.entrants if each not in new.no_shows]
        if struck_off := set(new.no_shows).difference(old.no_shows if old else ()):
            self._counts["buy-ins of no-shows returned"] += len(legs["returned"])
            if players := sorted(struck_off & self._players[new.id]):
                yield f"{players} played in tournament {new.id}, and were taken for no-shows"
        if self._held[new.id] != dict.fromkeys(came if is_held else (), new.terms.buy_in):
            yield f"in {new.phase}, {came} have buy-ins of {self._held[new.id]}"
        if new.outcome == "won":
            yield from self._prizes(new, legs)
        elif legs["pooled"] or legs["won"]:
            yield f"tournament {new.id} paid out, but nobody won it"
        if not old or old.phase != new.phase:
            self._counts[_milestone(new)] += 1

    def _drop(self, name, legs):
        yield from self._buy_ins(name, legs)
        if self._held[name] or legs["pooled"] or legs["won"]:
            yield f"tournament {name} went without returning its buy-ins"
        if self.tournaments[name].phase != "over" and name not in self.damaged:
            yield f"tournament {name} went before it was over"

    def _buy_ins(self, name, legs):
        held = self._held[name]
        for person, chips in legs["paid in"].items():
            held[person] = held.get(person, 0) + chips
        for fate in "returned", "pooled":
            for person, chips in legs[fate].items():
                self._counts[f"buy-ins {fate}"] += 1
                if held.pop(person, 0) != chips:
                    yield f"{person} had {chips} {fate}, which was not their buy-in"

    def _prizes(self, won, legs):
        prizes, nets = legs["won"], self._nets[won.id]
        entrants = len(won.entrants) - len(won.no_shows)
        if entrants < 2:
            yield f"tournament {won.id} was won with {entrants} left"
        dealt_to = self._players[won.id].union(nets)
        if not set(prizes) <= set(won.players) <= dealt_to.difference(won.no_shows):
            yield f"{won.players} count as players, of {sorted(dealt_to)} who were dealt to"
        house_prize = 0 if won.series and len(won.players) < 4 else won.terms.prize
        pool = house_prize + won.terms.buy_in * entrants
        if prizes.total() != pool or legs["returned"]:
            yield f"a pool of {pool} paid {dict(prizes)}, and returned {dict(legs['returned'])}"
        still_in = [each.person for each in won.standings if each.lasted is None]
        stacks = sorted(((_STACK + nets[each], each) for each in still_in), reverse=True)
        shares = (100,) if entrants <= 3 else (70, 30) if entrants <= 7 else (50, 30, 20)
        if len({stack for stack, _ in stacks}) == len(stacks) >= len(shares) and pool:
            self._counts["pools checked place by place"] += 1
            for (_, person), share in zip(stacks, shares, strict=False):
                if abs(prizes[person] - pool * share / 100) >= len(shares):  # The odd chips.
                    yield f"{stacks} were paid {dict(prizes)}"
