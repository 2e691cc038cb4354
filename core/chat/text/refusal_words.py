"""Every refusal, in words that say why and what to do instead."""

from collections.abc import Callable, Mapping
from typing import Any

from core.chat.message import Line, Mention, Moment, Usage, joined
from core.chat.text.phrases import Declined, chips, count, listed, name_of
from core.game import refusals as game
from core.game.moves import Move
from core.house import refusals as house
from core.house.people.person import Person
from core.house.servers.config import Settings

MOVE_VERBS = {move: str(move) for move in Move} | {Move.EVEN_MONEY: "take even money"}


def _illegal_move(refusal: game.IllegalMove) -> Line:
    verb, legal = MOVE_VERBS[refusal.move], listed(MOVE_VERBS[move] for move in refusal.legal)
    first = "Answer the offer first. " if Move.DECLINE in refusal.legal else ""
    return [f"You can't {verb} now. {first}You can {legal}."]


def _contradiction(refusal: house.Contradiction) -> Line:
    if refusal.channel is None:
        return [f"Nothing changed: {refusal.problem}."]
    where = Mention(refusal.channel, "channel")
    problem = f" has of its own, {refusal.problem}. "
    remedy = Usage("rules", admin=True), " can remove overrides."
    return ["Nothing changed: with the rules that ", where, problem, *remedy]


_WORDS: Mapping[type[game.Refusal], Callable[[Any], Line]] = {
    game.StaleDecision: lambda _: [
        "That button was for an earlier moment, so nothing happened. ",
        Usage("table"),
        " shows where things stand.",
    ],
    game.TableFull: lambda _: ["The table is full. Wait for a seat, or play in another channel."],
    game.NotSeated: lambda _: ["You have no seat here. ", Usage("join"), " takes one."],
    game.NoBet: lambda _: ["You have no bet to take back."],
    game.NoLastBet: lambda _: ["You have no earlier bet at this table. Pick an amount."],
    game.AlreadyDealt: lambda _: [
        "Your cards are already dealt, so your bet stands. Bet again when the round is over."
    ],
    game.NoHand: lambda _: ["You have no hand in play. A bet gets you one at the next deal."],
    game.AwaitingOffers: lambda _: ["You have nothing to answer. Others are still deciding."],
    game.NotYourTurn: lambda r: ["It's ", name_of(r.whose), "'s turn."],
    game.IllegalMove: _illegal_move,
    game.ShortOfChips: lambda r: [
        f"That takes {chips(r.needed)} and you have {r.funds:,}: "
        f"you are {r.needed - r.funds:,} short."
    ],
    game.OutsideLimits: lambda r: [
        f"The {r.what} must be from {r.least:,} to {chips(r.most)} here, not {r.amount:,}."
    ],
    game.NoSuchSideBet: lambda r: [f"This table does not offer the {r.side_bet} side bet."],
    house.Busy: lambda _: ["The dealer is too busy right now. Please try again in a moment."],
    house.NoTable: lambda _: ["No table is open here. ", Usage("join"), " opens one."],
    house.TableSetAside: lambda _: [
        "This table was damaged, so its round is void and every stake has gone back. ",
        Usage("join"),
        " opens a new one.",
    ],
    house.NoHints: lambda _: ["Hints are off at this table."],
    house.NoDaily: lambda _: ["There are no daily chips on this server. An admin can grant some."],
    house.NoGifts: lambda _: ["Gifts are off on this server."],
    house.GiftToSelf: lambda _: ["You can't give chips to yourself."],
    house.StillPlaying: lambda _: [
        "Nothing is erased yet: you have a hand in play. Ask again when the round is over."
    ],
    house.WrongChannel: lambda r: [
        "Blackjack is not allowed in this channel. It is played in ",
        *joined([Mention(channel, "channel") for channel in r.allowed]),
        ".",
    ],
    house.OnBreak: lambda r: ["You are on a break from betting. It ends ", Moment(r.until), "."],
    house.RoundCapReached: lambda r: [
        f"You have reached today's cap of {count(r.cap, 'round')}. You can play again ",
        Moment(r.resets_at),
        ".",
    ],
    house.DailyTooSoon: lambda r: [
        "You have already claimed your daily chips. The next are ready ",
        Moment(r.ready_at),
        ".",
    ],
    house.GiftLimitReached: lambda r: [
        Mention(r.person),
        f" can receive only {r.room:,} more" if r.room else " can receive no more",
        " in gifts today. The limit resets ",
        Moment(r.resets_at),
        ".",
    ],
    house.NoWallet: lambda r: [Mention(r.person), " has no wallet here, so cannot take gifts."],
    house.WalletFull: lambda r: [f"That would take the wallet past its limit of {chips(r.cap)}."],
    house.NotThatMany: lambda r: [Mention(r.person), f" has only {chips(r.funds)} free."],
    house.TooManyOverrides: lambda r: [f"At most {r.most} channels can have rules of their own."],
    house.Contradiction: _contradiction,
}


def explain(refusal: game.Refusal) -> Line:
    return refusal.line if isinstance(refusal, Declined) else _WORDS[type(refusal)](refusal)


def how_to_get_chips(person: Person, settings: Settings, now: float) -> Line:
    if not settings.daily_chips:
        return ["For more chips, ask an admin" + (" or a friend." if settings.gift_limit else ".")]
    ready_at = person.profile.next_daily_at(settings)
    when: Line = ["right now"] if ready_at <= now else [Moment(ready_at)]
    return [Usage("daily"), f" pays you {chips(settings.daily_chips)} ", *when, "."]
