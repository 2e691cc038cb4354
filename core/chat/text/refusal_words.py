"""Every refusal, in words that say why and what to do instead."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from core.chat.message import Mention, Moment, Usage
from core.chat.text.catalogue import Listed, Phrase, Plural, Several
from core.chat.text.declined import Declined
from core.chat.text.facts import ban_end_words, chips, days, name_of, quoted, spelled
from core.chat.text.game_words import GAME_WORDS
from core.chat.text.role_words import role_problem_words
from core.chat.text.shop_words import SHOP_DAMAGED, title_name
from core.chat.text.terms import MOVE_VERBS, WAGERS
from core.game import refusals as game
from core.game.games import GAMES, GameName
from core.game.moves import Move
from core.game.rules import LimitsOutOfOrder, NotInGame
from core.house.model import refusals as house

_LIMITS = {
    "bet": Phrase("The bet must be from {least} to {most} here, not {amount}."),
    "gift": Phrase("The gift must be from {least} to {most} here, not {amount}."),
}
_SIDE_LIMITS = Phrase("The {wager} bet must be from {least} to {most} here, not {amount}.")


def explain(refusal: game.Refusal) -> Phrase:
    return refusal.phrase if isinstance(refusal, Declined) else _WORDS[type(refusal)](refusal)


def clash_words(problem: LimitsOutOfOrder | NotInGame) -> Phrase:
    if isinstance(problem, NotInGame):
        allowed = [spelled(value) for value in GAMES[problem.game].allows[problem.rule]]
        return Phrase(
            "in {game}, {name} can only be {allowed}, not {value}",
            game=GAME_WORDS[problem.game].name,
            name=problem.rule,
            allowed=Listed(allowed, "or"),
            value=spelled(problem.value),
        )
    return Phrase(
        "min_bet ({least}) must be no more than max_bet ({most})",
        least=problem.min_bet,
        most=problem.max_bet,
    )


def not_a_move(typed: str, legal: Sequence[Move], game_name: GameName) -> Phrase:
    """Return the answer to a typed word that names no move, with the moves that the hand has."""
    return Phrase(
        "{typed} is not a move. You can {moves}.",
        typed=quoted(typed),
        moves=_verbs(legal, game_name),
    )


def _verbs(moves: Sequence[Move], game_name: GameName) -> Listed:
    return Listed([MOVE_VERBS[GAMES[game_name].word_for(move)] for move in moves], "or")


def _illegal_move(refusal: game.IllegalMove) -> Phrase:
    phrase = (
        Phrase("You can't {move} now. Answer the offer first. You can {moves}.")
        if Move.DECLINE in refusal.legal
        else Phrase("You can't {move} now. You can {moves}.")
    )
    verb = MOVE_VERBS[GAMES[refusal.game].word_for(refusal.move)]
    phrase = phrase.given(move=verb, moves=_verbs(refusal.legal, refusal.game))
    if refusal.move is Move.STAND and (why := GAME_WORDS[refusal.game].before_standing):
        return Phrase("{problem} {reason}", problem=phrase, reason=why)
    return phrase


def _outside_limits(refusal: game.OutsideLimits) -> Phrase:
    wager = WAGERS[refusal.what.removesuffix(" bet")]
    phrase = _LIMITS.get(refusal.what) or _SIDE_LIMITS.given(wager=wager)
    return phrase.given(least=refusal.least, most=chips(refusal.most), amount=refusal.amount)


def _contradiction(refusal: house.Contradiction) -> Phrase:
    if refusal.channel is None:
        return Phrase("Nothing changed: {problem}.", problem=clash_words(refusal.problem))
    return Phrase(
        "Nothing changed: with the rules that {channel} has of its own, {problem}. "
        "{command} can remove overrides.",
        channel=Mention(refusal.channel, "channel"),
        problem=clash_words(refusal.problem),
        command=Usage("rules", admin=True),
    )


_WORDS: Mapping[type[game.Refusal], Callable[[Any], Phrase]] = {
    game.StaleDecision: lambda _: Phrase(
        "That button was for an earlier moment, so nothing happened. "
        "{command} shows where things stand.",
        command=Usage("table"),
    ),
    game.TableFull: lambda _: Phrase(
        "The table is full. Wait for a seat, or play in another channel."
    ),
    game.WaitingListFull: lambda _: Phrase(
        "The table is full, and so is its waiting list. Try later, or in another channel."
    ),
    game.NotInHeat: lambda _: Phrase(
        "This table is kept for a tournament's final. It is everyone's again once that is over."
    ),
    game.NotSeated: lambda _: Phrase(
        "You have no seat here. {command} takes one.", command=Usage("join")
    ),
    game.NoBet: lambda _: Phrase("You have no bet to take back."),
    game.NoLastBet: lambda _: Phrase("You have no earlier bet at this table. Pick an amount."),
    game.AlreadyDealt: lambda _: Phrase(
        "Your cards are already dealt, so your bet stands. Bet again when the round is over."
    ),
    game.NoHand: lambda _: Phrase("You have no hand in play. A bet gets you one at the next deal."),
    game.NothingToDecide: lambda _: Phrase("Your hand is played out. Others are still deciding."),
    game.DoubleClick: lambda _: Phrase(
        "That came too soon after your last press, so it did not count."
    ),
    game.AwaitingOffers: lambda _: Phrase("You have nothing to answer. Others are still deciding."),
    game.NotYourTurn: lambda r: Phrase("It's {player}'s turn.", player=name_of(r.whose)),
    game.IllegalMove: _illegal_move,
    game.ShortOfChips: lambda r: Plural(
        "That takes {n} chip and you have {funds}: you are {lack} short.",
        "That takes {n} chips and you have {funds}: you are {lack} short.",
        r.needed,
        funds=r.funds,
        lack=r.needed - r.funds,
    ),
    game.OutsideLimits: _outside_limits,
    game.NoSuchSideBet: lambda r: Phrase(
        "This table does not offer the {wager} side bet.", wager=WAGERS[r.side_bet]
    ),
    house.Busy: lambda _: Phrase("The dealer is too busy right now. Please try again in a moment."),
    house.TooLate: lambda _: Phrase(
        "That reached the dealer too late, so nothing was done. Please try again."
    ),
    house.WalletsBusy: lambda _: Phrase(
        "This server's wallets are being reset or imported, so that must wait. "
        "Please try again in a moment."
    ),
    house.JobUnfinished: lambda _: Phrase(
        "That has begun, but is not done yet. It finishes by itself, so there is no need to ask "
        "again."
    ),
    house.ImportGone: lambda _: Phrase(
        "That import is already done, or a newer one has taken its place."
    ),
    house.NoTable: lambda _: Phrase(
        "No table is open here. {command} opens one.", command=Usage("join")
    ),
    house.TableSetAside: lambda _: Phrase(
        "This table was damaged, so its round is void and every stake has gone back. "
        "{command} opens a new one.",
        command=Usage("join"),
    ),
    house.NoHints: lambda _: Phrase("Hints are off at this table."),
    house.NoSolo: lambda _: Phrase(
        "Solo tables are off on this server. {command} takes a seat at the channel's table.",
        command=Usage("join"),
    ),
    house.NoDaily: lambda _: Phrase(
        "There are no daily chips on this server. An admin can grant some."
    ),
    house.NoGifts: lambda _: Phrase("Gifts are off on this server."),
    house.GiftToSelf: lambda _: Phrase("You can't give chips to yourself."),
    house.StillPlaying: lambda _: Phrase(
        "Nothing is erased yet: you have a hand in play. Ask again when the round is over."
    ),
    house.WrongChannel: lambda r: Phrase(
        "Blackjack is not allowed in this channel. It is played in {channels}.",
        channels=Listed([Mention(channel, "channel") for channel in r.allowed]),
    ),
    house.OnBreak: lambda r: Phrase(
        "You are on a break from blackjack. It ends {when}.", when=Moment(r.until)
    ),
    house.RoundCapReached: lambda r: Plural(
        "You have reached today's cap of {n} round. You can play again {when}.",
        "You have reached today's cap of {n} rounds. You can play again {when}.",
        r.cap,
        when=Moment(r.resets_at),
    ),
    house.DailyTooSoon: lambda r: Phrase(
        "You have already claimed your daily chips. The next are ready {when}.",
        when=Moment(r.ready_at),
    ),
    house.GiftTooLarge: lambda r: Phrase(
        "One person can receive at most {chips} in gifts a day.", chips=chips(r.limit)
    ),
    house.Forgotten: lambda r: Phrase(
        "{person} asked to be forgotten, so has no wallet until they play again.",
        person=Mention(r.person),
    ),
    house.WalletFull: lambda r: Several(
        "That would take the wallet past its limit of {n} chips.", r.cap
    ),
    house.NotThatMany: lambda r: Plural(
        "{person} has only {n} chip free.",
        "{person} has only {n} chips free.",
        r.funds,
        person=Mention(r.person),
    ),
    house.TooManyOverrides: lambda r: Several(
        "At most {n} channels can have rules of their own.", r.most
    ),
    house.Contradiction: _contradiction,
    house.Banned: lambda r: Phrase(
        "{problem} {reason}",
        problem=Phrase("An admin has banned you from blackjack on this server."),
        reason=ban_end_words(r.until),
    ),
    house.AccountTooNew: lambda r: Phrase(
        "An account must be {age} old to give chips, or to enter a tournament with a buy-in or a "
        "prize. Yours can do so {when}.",
        age=days(r.least_days),
        when=Moment(r.old_enough_at),
    ),
    house.CannotReceive: lambda r: Phrase(
        "{person} cannot take this gift, for a reason that stays private. "
        "One possible reason is the limit of {chips} in gifts a day.",
        person=Mention(r.person),
        chips=chips(r.limit),
    ),
    house.RulesChanged: lambda _: Phrase(
        "<b>The rules have changed</b> since the table was last shown, so no bet was placed. "
        "The table now shows what is new, and you can bet again."
    ),
    house.NoBailouts: lambda _: Phrase("There are no bailouts on this server."),
    house.DailyComesFirst: lambda _: Phrase("Your daily chips are due, so claim those first."),
    house.NotBroke: lambda r: Phrase(
        "A bailout is for someone with less than {least}. Your wallet, stakes and buy-ins, and "
        "your gifts and purchases of the last 24 hours, come to {chips}.",
        least=r.least,
        chips=chips(r.worth),
    ),
    house.NothingToTopUp: lambda r: Phrase(
        "A bailout tops you up to {chips}, and you have that much.", chips=chips(r.chips)
    ),
    house.BailoutTooSoon: lambda r: Phrase(
        "You have had a bailout already. The next is ready {when}.", when=Moment(r.ready_at)
    ),
    house.SharedTooSoon: lambda r: Phrase(
        "You can share once a minute. Try again {when}.", when=Moment(r.ready_at, "countdown")
    ),
    house.PuzzleTried: lambda r: Phrase(
        "You have had today's try, and its answers are no longer stored. "
        "The next puzzle comes {when}. Until then there is {command}.",
        when=Moment(r.next_at, "countdown"),
        command=Usage("practice"),
    ),
    house.RoleIsListed: lambda r: Phrase(
        "{role} can be bought or won, so it cannot make anyone a manager.",
        role=Mention(r.role, "role"),
    ),
    house.RoleWasSold: lambda r: Phrase(
        "{role} has been sold in the shop, so its buyers would become managers. Use another role.",
        role=Mention(r.role, "role"),
    ),
    house.RoleUndeliverable: lambda r: Phrase(
        "{problem} {reason}",
        problem=Phrase(
            "I cannot give you the role of <b>{title}</b>, so I have taken no chips.",
            title=title_name(r.listing),
        ),
        reason=role_problem_words(r.problem, r.listing.role),
    ),
    house.RoleUnconfirmed: lambda _: Phrase(
        "I could not confirm that you have this title's role, so I have taken no chips. "
        "Please try again later."
    ),
    house.ShopDamaged: lambda _: SHOP_DAMAGED,
    house.ShopFull: lambda r: Several(
        "The shop is full, with {n} titles. {command} makes room.",
        r.most,
        command=Usage("shop remove", admin=True),
    ),
    house.AlreadyListed: lambda r: Phrase(
        "<b>{title}</b> is for sale already. To change its terms, use {command} first.",
        title=title_name(r.listing),
        command=Usage("shop remove", admin=True),
    ),
    house.NotForSale: lambda _: Phrase(
        "That title is no longer for sale. {command} shows what is.", command=Usage("shop")
    ),
    house.AlreadyHeld: lambda r: Phrase(
        "<b>{title}</b> is yours already, so there is nothing to pay.", title=title_name(r.listing)
    ),
    house.NotHeld: lambda _: Phrase(
        "You do not hold that title. {command} shows yours, and those for sale.",
        command=Usage("shop"),
    ),
    house.RentalEnded: lambda r: Phrase(
        "Your rental of <b>{title}</b> ended {when}. {command} shows what is for sale.",
        title=title_name(r.listing),
        when=Moment(r.ended_at),
        command=Usage("shop"),
    ),
    house.OfferGone: lambda _: Phrase(
        "That purchase is made already, or its terms have changed, so this cost you nothing. "
        "{command} shows where things stand.",
        command=Usage("shop"),
    ),
    house.SeasonOver: lambda _: Phrase("That season has been ended already."),
    house.ShortStack: lambda r: Plural(
        "That takes {n} tournament chip, and your stack has {funds} free.",
        "That takes {n} tournament chips, and your stack has {funds} free.",
        r.needed,
        funds=r.funds,
    ),
    house.NoTournament: lambda _: Phrase(
        "No tournament is on. {champions} has past winners, and admins open one with {command}.",
        champions=Usage("leaderboard champions"),
        command=Usage("tournament open", admin=True),
    ),
    house.TournamentOn: lambda r: (
        Phrase("{channel} has a series already. End it with {command}, or use another channel.")
        if r.is_series
        else Phrase("A tournament is on in {channel} already. Wait for its end, or use {command}.")
    ).given(channel=Mention(r.channel, "channel"), command=Usage("tournament cancel", admin=True)),
    house.ResultPending: lambda _: Phrase(
        "The end of the last tournament has not reached this channel yet. Try again in a minute."
    ),
    house.OutlastsRepeat: lambda _: Phrase(
        "With slow players, that tournament could last until the next one is due. "
        "Give a shorter window or fewer hands, or repeat it weekly."
    ),
    house.NoPausedSeries: lambda _: Phrase("That series has been resumed or cancelled already."),
    house.TournamentBegun: lambda r: (
        Phrase("The tournament has begun, so entries are closed. The next one opens when it ends.")
        if r.is_series
        else Phrase("The tournament has begun, so entries are closed.")
    ),
    house.TournamentFull: lambda r: Several("The tournament is full, with {n} entrants.", r.most),
    house.AlreadyEntered: lambda _: Phrase("You have entered this tournament already."),
    house.NotEntered: lambda _: Phrase(
        "You are not in this tournament, or are out of it. {command} shows how it stands.",
        command=Usage("tournament standings"),
    ),
    house.OutOfFinal: lambda _: Phrase(
        "You are out of the final. So is anyone who misses two hands in a row, "
        "falls below the minimum bet, or leaves."
    ),
    house.QualifierOver: lambda _: Phrase(
        "The qualifier is over. {command} shows how the tournament stands.",
        command=Usage("tournament standings"),
    ),
    house.RunOver: lambda _: Phrase(
        "You have finished the qualifier. I will ping you if you reach the final."
    ),
    house.StillEntered: lambda _: Phrase(
        "Nothing is erased yet: a tournament that you entered has begun. Ask again when it is over."
    ),
    house.StillQualifying: lambda r: Phrase(
        "Nothing is erased yet: a tournament that you entered has begun. Its qualifier closes "
        "{when} at the latest, and the final follows. Ask again after that.",
        when=Moment(r.closes_at),
    ),
}
