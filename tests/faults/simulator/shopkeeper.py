"""What must hold of each purchase and refund, and of the roles once all is quiet."""

from collections import Counter, defaultdict

from core.house.model.admin_log import AdminAct
from core.house.model.champions import Honours
from core.house.model.ledger import Movement
from core.house.model.shop import Belongings
from core.house.store import stored
from core.house.store.changes import Append, CloseAccount, Delete, Put
from tests.faults.simulator.guild import BY_HAND, CHAMPION, VIP
from tests.faults.simulator.platform import SERVING

RENTAL_SECONDS = 60
"""How long a rental's day lasts in a run."""
TITLES = {
    "Pin": "price 30",
    "Badge": "price 45 days 1",
    "Key": f"price 70 days 1 role &{VIP}",
    "Crown": f"price 110 role &{VIP}",
    "Laurel": f"price 55 days 2 role &{CHAMPION}",
}
_PRICES = {name: int(terms.split()[1]) for name, terms in TITLES.items()}


class Shopkeeper:
    def __init__(self, counts):
        self._counts = counts
        self._holdings = defaultdict(tuple)  # by server and person
        self._paid = defaultdict(Counter)  # by the same, and title: less what went back
        self._confirmed = defaultdict(set)  # by server and person: the questions that are paid for
        self._abandoned = defaultdict(set)  # by server and role: the erased who had to keep it
        self._champions = defaultdict(dict)  # by server and the kind of contest

    def judge(self, server, changes):
        """Yields what is wrong."""
        moved = [each for each in changes if isinstance(each, Movement)]
        trades = [each for each in moved if each.reason.startswith("purchase")]
        for change in changes:
            match change:
                case Put(value=Belongings(holdings=new), key=key):
                    old, self._holdings[server, key.name] = self._holdings[server, key.name], new
                    yield from self._trade(server, trades, old, new)
                    trades = []
                case Append(entry=Honours() as honours) if honours.entrants >= 4:
                    titles = [each for each in honours.titles if each.kind != "accuracy"]
                    winners = {who for title in titles for who in title.holders}
                    self._champions[server][bool(honours.season)] = winners
                case Append(entry=AdminAct(act="role refused", about=None, role_problem=(_, role))):
                    writes = [each.key for each in changes if isinstance(each, Put | Delete)]
                    people = [key.name for key in writes if key.declaration is stored.GIVEN_ROLES]
                    self._abandoned[server, role].update(people)
                case CloseAccount(person=person):
                    self._holdings.pop((server, person), None)
                    self._paid.pop((server, person), None)
                    self._confirmed.pop((server, person), None)
                    for winners in self._champions[server].values():
                        winners.discard(person)
        if trades:
            yield f"{trades} came with no change of titles"

    def _trade(self, server, trades, old, new):
        match trades:
            case [Movement(reason="purchase") as paid]:
                yield from self._purchase(server, paid, old, new[-1])
            case [refund]:
                self._counts["purchases undone"] += 1
                self._confirmed.pop((server, refund.person), None)
                (gone,) = set(old) - set(new)
                paid = self._paid[server, refund.person]
                paid[gone.listing.name] -= refund.amount
                if paid[gone.listing.name] < 0 or refund.amount % _PRICES[gone.listing.name]:
                    yield f"{refund.person} got {refund.amount} back for {gone}"
            case _ if _terms(old) != _terms(new):
                yield f"titles went from {old} to {new} for nothing"

    def _purchase(self, server, paid, old, bought):
        name, click = bought.listing.name, SERVING.get()
        self._paid[server, paid.person][name] += paid.amount
        self._counts["purchases"] += 1
        if paid.amount != _PRICES[name]:
            yield f"{paid.person} paid {paid.amount} for {name}"
        # A command that arrives twice can get two questions, which differ in their terms.
        if (question := (click.message_id, click.control)) in self._confirmed[server, paid.person]:
            yield f"{paid.person} paid twice for one answer about {name}"
        self._confirmed[server, paid.person].add(question)
        for held in (each for each in old if each.listing.name == name):
            if held.until is None:
                yield f"{paid.person} paid for {name} again"
            else:
                self._counts["rentals extended"] += 1
                if bought.until < held.until + bought.listing.days * RENTAL_SECONDS:
                    yield f"{paid.person} lost time by renting {name} again"

    async def roles(self, house, guilds, *, may_lack=False):
        """Once every rental has ended. Yields what is wrong.

        With `may_lack`, people may be banned, or may have joined anew and not been to the shop.
        """
        for server, guild in guilds.items():
            expected = {VIP: {BY_HAND}, CHAMPION: {BY_HAND}}
            expected[CHAMPION].update(*self._champions[server].values())
            for (its, person), holdings in self._holdings.items():
                for each in holdings if its == server else ():
                    if each.refundable:
                        yield f"{person} is still owed the role of {each.listing.name}"
                    if each.until is None and each.listing.role:
                        expected[each.listing.role].add(person)
            for role, people in expected.items():
                self._counts[f"holders of the role {role}"] += len(people) - 1
                holders = guild.holders(role)
                if holders - people - self._abandoned[server, role] or (
                    people - holders and not may_lack
                ):
                    yield f"{role} in {server.id} is with {sorted(holders)}, not {sorted(people)}"
            if (jobs := await house.store.names(server, stored.JOB)) and not may_lack:
                yield f"the jobs {jobs} never end"


def _terms(holdings):
    return [(each.listing, each.until) for each in holdings]
