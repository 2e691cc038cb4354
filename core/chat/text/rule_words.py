"""House rules and their odds, in plain words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from core.chat.message import Block, Bold, Note, Text
from core.chat.text.catalogue import Fact, Listed, Percent, Phrase, Plural, Several
from core.chat.text.facts import labelled, odds, spelled
from core.chat.text.game_words import GAME_WORDS
from core.chat.text.locale import Locale
from core.chat.text.terms import OUTCOMES
from core.game.cards import Card
from core.game.games import game_of
from core.game.hand import may_be_blackjack
from core.game.moves import Move, Situation
from core.game.outcomes import Outcome
from core.game.rules import Rules
from core.game.side_bets import INSURANCE_PAYS, PAYTABLES, SideBet
from core.house.servers.config_edits import differences
from core.odds.side_bets import insurance_edge, side_bet_edge

_SIDE_BETS = {
    SideBet.PAIRS: Phrase("Pairs, a side bet on your first two cards"),
    SideBet.TWENTY_ONE_PLUS_THREE: Phrase(
        "21+3, a side bet on your first two cards and the dealer's upcard"
    ),
}
_HOLE_CARD = {
    "peek": Phrase("The dealer checks for blackjack before you play."),
    "european": Phrase(
        "No hole card: a dealer blackjack comes last, and takes doubles and splits too."
    ),
}
_SURRENDER = {
    "none": Phrase("No surrender."),
    "late": Phrase("Surrender as your first move, for half your bet back."),
    "early": Phrase(
        "Surrender for half your bet back, even before the dealer checks for blackjack."
    ),
}
_SPLIT_ACES = {  # By whether they may be hit, and whether they may be split again.
    (True, True): Phrase("Split aces play on, and may be split again."),
    (True, False): Phrase("Split aces play on, and may not be split again."),
    (False, True): Phrase("Split aces get one card each, and may be split again."),
    (False, False): Phrase("Split aces get one card each, and may not be split again."),
}


def headline(rules: Rules) -> list[Fact]:
    return [_decks(rules), " · ", _soft_17(rules), " · ", _natural_pays(rules)]


def outline(rules: Rules) -> list[Fact]:
    """Return a short summary of the rules: how the game differs from classic, then the headline."""
    words = GAME_WORDS[rules.game]
    doubles = words.doubles_differ if rules.double_on != "none" else ()
    return [*words.differences, *doubles, headline(rules)]


def bearing_on(situation: Situation, rules: Rules) -> Iterator[Fact]:
    """Yield a line on each rule that bears on one decision of an unsplit hand."""
    words, moves, upcards = GAME_WORDS[rules.game], situation.moves, situation.upcards
    yield from words.reminder or words.differences
    if Move.DOUBLE in moves:
        yield from words.doubles_differ
    is_split_into_natural = rules.game == "pontoon" and Move.SPLIT in moves
    yield [
        _decks(rules),
        [" · ", _soft_17(rules)] if _may_reach_soft_17(upcards) else [],
        [" · ", _natural_pays(rules)] if is_split_into_natural else [],
    ]
    if len(upcards) == 1 and may_be_blackjack(upcards[0]):
        yield _HOLE_CARD[rules.hole_card]
        if rules.hole_card == "european" and Move.SURRENDER in moves:
            yield Phrase("A dealer blackjack takes the whole bet, even after a surrender.")
    if Move.SPLIT in moves:
        if is_aces := situation.cards[0].is_ace:
            yield _SPLIT_ACES[rules.hit_split_aces, rules.resplit_aces and rules.max_hands > 2]
        if rules.hit_split_aces or not is_aces:
            yield _doubling(rules)
    if rules.charlie:
        yield _charlie(rules)


def changes(old: Rules, new: Rules, locale: Locale) -> list[str]:
    return [
        _labelled_values(name, [was, now], locale)
        for name, (was, now) in differences(old, new).items()
    ]


def departures(rules: Rules, locale: Locale) -> list[str]:
    """Return a line for each rule that differs from its game's default and is not in `headline`."""
    return [
        _labelled_values(name, [value], locale)
        for name, (_, value) in differences(Rules(game=rules.game), rules).items()
        if name not in ("decks", "dealer_hits_soft_17", "blackjack_pays")
    ]


def explained(rules: Rules, edge: float, locale: Locale, *, is_solo: bool = False) -> list[Block]:
    """Return the rules in full for a player, between their house edge and what that assumes."""
    cost = Text(locale.lines(edge_words(edge)))
    return [cost, *in_full(rules, locale, is_solo=is_solo), edge_note(locale)]


def in_full(rules: Rules, locale: Locale, *, is_solo: bool = False) -> list[Block]:
    return [
        Text(locale.lines(_the_table(rules, is_solo)), locale.text("The table")),
        Text(locale.lines(_the_moves(rules)), locale.text("Your moves")),
        *_bonuses(rules, locale),
        *(_paytable(side_bet, rules.decks, locale) for side_bet in rules.side_bets),
    ]


def edge_words(edge: float, former: float | None = None, *, warn: bool = False) -> Iterator[Phrase]:
    figure: Fact = Percent(edge, 2)
    if former is not None and former != edge:
        figure = [Percent(former, 2), " → ", figure]
    yield _cost(round(abs(edge) * 1000), players_lose=edge >= 0).given(edge=figure)
    if warn and edge < 0:
        yield Phrase("<b>Warning:</b> these rules favour the players, so chips will inflate.")


def edge_note(locale: Locale) -> Note:
    return Note([locale.line("The house edge assumes perfect play from a full shoe.")])


def _decks(rules: Rules) -> Phrase:
    return Plural("{n} deck", "{n} decks", rules.decks)


def _soft_17(rules: Rules) -> Phrase:
    hits = rules.dealer_hits_soft_17
    return Phrase("dealer hits soft 17") if hits else Phrase("dealer stands on soft 17")


def _may_reach_soft_17(upcards: Sequence[Card]) -> bool:
    """True if the dealer's hand is a soft 17, or further cards could make it one."""
    return sum(card.value for card in upcards) + all(not card.is_ace for card in upcards) <= 7


def _natural_pays(rules: Rules) -> Phrase:
    natural = OUTCOMES[Outcome.PONTOON if rules.game == "pontoon" else Outcome.BLACKJACK]
    return Phrase("{bonus} pays {odds}", bonus=natural, odds=rules.blackjack_pays.value)


def _doubling(rules: Rules) -> Phrase:
    if rules.double_on == "none":
        return Phrase("No doubling.")
    doubling = GAME_WORDS[rules.game].doubling[rules.double_on == "any", rules.double_after_split]
    return doubling.given(totals=rules.double_on)


def _charlie(rules: Rules) -> Phrase:
    return Several("Charlie: {n} cards without busting wins.", rules.charlie)


def _labelled_values(name: str, values: list[object], locale: Locale) -> str:
    spellings = " → ".join(spelled(value, locale) for value in values)
    return locale.text(labelled(_title(name, locale), spellings))


def _title(rule: str, locale: Locale) -> str:
    return locale.translate(Rules.model_fields[rule].title or rule)


def _cost(per_thousand: int, *, players_lose: bool) -> Phrase:
    if not per_thousand and players_lose:
        return Phrase("<b>House edge {edge}</b>: players lose about nothing per 1,000 bet.")
    if not per_thousand:
        return Phrase("<b>House edge {edge}</b>: players win about nothing per 1,000 bet.")
    if players_lose:
        return Plural(
            "<b>House edge {edge}</b>: players lose about {n} chip per 1,000 bet.",
            "<b>House edge {edge}</b>: players lose about {n} chips per 1,000 bet.",
            per_thousand,
        )
    return Plural(
        "<b>House edge {edge}</b>: players win about {n} chip per 1,000 bet.",
        "<b>House edge {edge}</b>: players win about {n} chips per 1,000 bet.",
        per_thousand,
    )


def _the_table(rules: Rules, is_solo: bool) -> Iterator[Fact]:
    words = GAME_WORDS[rules.game]
    yield Phrase("The game is {game}.", game=words.name)
    if rules.penetration:
        yield Plural(
            "{n} deck, shuffled after {share} is dealt.",
            "{n} decks, shuffled after {share} is dealt.",
            rules.decks,
            share=Percent(rules.penetration),
        )
    else:
        yield Plural(
            "{n} deck, shuffled every round.", "{n} decks, shuffled every round.", rules.decks
        )
    yield words.pays.given(ratio=rules.blackjack_pays.value)
    if rules.dealer_hits_soft_17:
        yield Phrase("The dealer draws to 17 and hits soft 17.")
    else:
        yield Phrase("The dealer draws to 17 and stands on soft 17.")
    yield from words.own_rules
    if game_of(rules).has_rule("hole_card"):
        yield _HOLE_CARD[rules.hole_card]
    limits = Phrase("Bets from {least} to {most}.", least=rules.min_bet, most=rules.max_bet)
    hints = Phrase("Hints are on.") if rules.hints else Phrase("Hints are off.")
    if is_solo:
        yield [limits, " ", hints]
    else:
        yield [limits, " ", Plural("{n} seat.", "{n} seats.", rules.seats)]
        clocks = Several(
            "{n} seconds to bet and {turn} to act.", rules.bet_seconds, turn=rules.turn_seconds
        )
        yield [clocks, " ", hints]
    if rules.pace == "together":
        yield Phrase("Everyone plays at once, each on their own clock.")
    if rules.charlie:
        yield _charlie(rules)


def _the_moves(rules: Rules) -> Iterator[Fact]:
    yield _doubling(rules)
    if rules.double_on != "none":
        yield from GAME_WORDS[rules.game].after_doubling
    if rules.max_hands == 1:
        yield Phrase("No splitting.")
    else:
        splitting = Several("Split cards of equal value, to {n} hands.", rules.max_hands)
        yield [splitting, " ", _SPLIT_ACES[rules.hit_split_aces, rules.resplit_aces]]
    if game_of(rules).has_rule("surrender"):
        yield _SURRENDER[rules.surrender]
    if game_of(rules).has_rule("insurance"):
        yield _insurance(rules) if rules.insurance else Phrase("No insurance.")


def _insurance(rules: Rules) -> Fact:
    insurance = Phrase(
        "Insure against an ace for up to half your bet. It pays {odds}:1 (house edge {edge}).",
        odds=INSURANCE_PAYS,
        edge=Percent(float(insurance_edge(rules)), 2),
    )
    if game_of(rules).has_even_money(rules):
        return [insurance, " ", Phrase("A blackjack may take even money.")]
    return insurance


def _bonuses(rules: Rules, locale: Locale) -> list[Block]:
    hands = defaultdict[Fraction, list[Fact]](list)
    for outcome, pays in game_of(rules).bonuses.items():
        hands[pays].append(OUTCOMES[outcome])
    lines = locale.lines([[Bold(odds(pays)), " ", Listed(hands[pays])] for pays in hands])
    return [Text(lines, locale.text("Bonuses"))] if lines else []


def _paytable(side_bet: SideBet, decks: int, locale: Locale) -> Text:
    pays = [f"{locale.text(OUTCOMES[hit])} {odds(n)}" for hit, n in PAYTABLES[side_bet].items()]
    edge = Percent(float(side_bet_edge(side_bet, decks)), 2)
    lines = locale.lines([" · ".join(pays), Phrase("Its house edge is {edge}.", edge=edge)])
    return Text(lines, locale.text(_SIDE_BETS[side_bet]))
