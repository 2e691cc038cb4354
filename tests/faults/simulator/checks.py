"""What must hold once the faults stop. Each check yields what it finds wrong."""

from collections import Counter
from itertools import product

from adapters.redis.layout.codec import STATE
from core.chat.text.locale import ENGLISH
from core.chat.views.table import table_message
from core.game.log import Decided, Settled
from core.game.moves import Move
from core.game.replay import first_difference
from core.game.seats import is_bot
from core.game.shuffle import fingerprint
from core.house.model.history import round_id
from core.house.store import stored
from tests.faults.simulator.channels import sitting_of


async def audit(house):
    for statement in await house.audit.run():
        for account, problem in statement.discrepancies:
            yield f"audit: {account} {problem}"


async def books(house, witness, servers):
    """Far quicker than an audit, which reads every ledger."""
    for server in servers:
        held = await house.store.books.holdings(server)
        for (its, person), chips in witness.wallets.items():
            if its == server and held.wallets.get(person, 0) != chips:
                yield f"{person} holds {held.wallets.get(person)}, but was moved {chips:,}"
        for ref in {*held.stakes, *(ref for ref in witness.stakes if ref.server == server)}:
            if (booked := held.stakes.get(ref, {})) != dict(+witness.stakes[ref]):
                yield f"the books have {booked} at {ref}, but {witness.stakes[ref]} was moved there"


async def whereabouts(house, witness, servers):
    """Each person's list has exactly the channels' tables whose stored state holds their id."""
    for server in servers:
        texts = _state_texts(witness, server)
        for person in [person for its, person in witness.wallets if its == server]:
            listed = await house.tables.naming(server, person)
            if listed != _naming(texts, person):  # A timer may have changed a table meanwhile.
                texts = _state_texts(witness, server)
                listed = await house.tables.naming(server, person)
            if listed != (named := _naming(texts, person)):
                yield f"{person} is named at {named}, but listed at {listed}"


def _state_texts(witness, server):
    return {
        ref: STATE.dump_json(state).decode()
        for ref, state in witness.states.items()
        if ref.server == server and not ref.is_private
    }


def _naming(texts, person):
    return sorted(ref for ref, text in texts.items() if f'"{person}"' in text)


def message_problem(channel, table, titles, hurt):
    post = channel.posts.get(table.posted.message_id) if table.has_message else None
    # Nothing is posted for a closed table, and nothing can be drawn where the bot is barred.
    if table.view.is_closed and (not post or post.deleted_by or channel.turned_away):
        return None
    if channel.is_barred and (table.live_round or table.live_heat or table.view.sitting.rounds):
        return None  # It waits a minute for the bar to be lifted. The run's end finds it closed.
    if not post or post.deleted_by == "bot":
        return "has no message"
    # Turning solo tables on or off shows at a table's next change, and so does a rental's end.
    either = (table.settings.model_copy(update={"solo": each}) for each in (True, False))
    times = [0, *(title.until for title in titles.values() if title.until)]
    worn = [{who: it for who, it in titles.items() if it.is_shown_at(time)} for time in times]
    drawn = (
        table_message(table._replace(settings=settings, titles=shown), ENGLISH)
        for settings, shown in product(either, worn)
    )
    if post.message not in drawn:
        return "has a message that differs from the store"
    # The bot hears of no deletion, so a message that was right when it went is enough.
    below = [each for each in channel.tables() if int(each.id[1:]) > int(post.id[1:])]
    if any(each.sender not in hurt for each in below):
        return "has a stray message below its own"
    return None


def leftovers(channel, table, hurt, tables_set_aside):
    """Besides the table's own, a message may keep its buttons only where a call failed."""
    own = table and table.posted.message_id
    for post in channel.tables():
        tasks = {post.sender, post.editor, post.checker, *post.replacers}
        is_excused = post.table in tables_set_aside or hurt & tasks
        if post.id != own and sitting_of(post.message) and not is_excused:
            yield post


async def shoes(house, witness):
    """Once every table is closed: each round's shoe is revealed, and replays as `verify` does."""
    for (server, table, commitment), kinds in witness.shoes.items():
        name = fingerprint(commitment)
        if (shoe := await house.past_rounds.shoe(server, name)) is None:
            if table not in witness.tables_set_aside:
                yield f"shoe {name} was never revealed"
        elif (record := await house.past_rounds.shoe_record(server, shoe)) is None:
            yield f"shoe {name} lacks some of its rounds"
        elif difference := first_difference(record):
            yield f"shoe {name} does not replay: {difference}"
        else:
            witness.counts.update(f"{kind} shoes replayed" for kind in kinds)


async def rounds(house, witness):
    """Once every table is closed: the records, the answers and the wallets must all agree."""
    expected = Counter(witness.transfers)
    for round_, players in witness.dealt.items():
        server, name = round_[0], round_id(*round_[1:])
        record = await house.context.read(server, stored.ROUND.of(name))
        records = [record] if record else []
        endings = witness.endings[round_] + (round_ in witness.voided)
        if endings != 1 or not (records or round_ in witness.voided):
            yield f"round {name} was settled {endings} times, and has {len(records)} records"
            continue
        log = records[0].log if records else witness.voided[round_]
        decided = [entry for entry in log if type(entry) is Decided]
        settled = [entry for entry in log if type(entry) is Settled]
        made = Counter((players[each.seat - 1], each.move) for each in decided if not each.absence)
        if forgotten := witness.acknowledged[round_] - made:
            yield f"round {name} has forgotten {list(forgotten)}"
        hands = len(players) + sum(each.move is Move.SPLIT for each in decided)
        paid = [(each.seat, each.hand) for each in settled if each.wager == "hand"]
        if records and not hands == len(paid) == len(set(paid)):
            yield f"round {name} had {hands} hands, and settled {paid}"
        for each in () if round_ in witness.from_stacks else settled:
            expected[server, players[each.seat - 1]] += each.net
    for (server, person), chips in expected.items():
        if not is_bot(person):
            wallet = (await house.context.person(server, person)).wallet or 0
            if wallet != chips:
                yield f"{person} holds {wallet:,}, but transfers and records come to {chips:,}"
