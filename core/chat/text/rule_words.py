"""House rules and their odds, in plain words."""

from core.chat.message import Block, Bold, Line, Note, Text
from core.chat.rules.fields import RULES
from core.chat.text.phrases import count, spelled
from core.game.rules import Payout, Rules
from core.game.side_bets import INSURANCE_PAYS, PAYTABLES, SideBet
from core.house.servers.config_edits import differences
from core.odds.side_bets import insurance_edge, side_bet_edge

_SIDE_BETS = {
    SideBet.PAIRS: "Pairs, a side bet on your first two cards",
    SideBet.TWENTY_ONE_PLUS_THREE: "21+3, a side bet on those and the dealer's upcard",
}
_SURRENDER = {
    "none": "No surrender.",
    "late": "Surrender as your first move, for half your bet back.",
    "early": "Surrender for half your bet back, even before the dealer checks for blackjack.",
}
EDGE_ASSUMES = Note([["The house edge assumes perfect play from a full shoe."]])


def headline(rules: Rules) -> str:
    decks = count(rules.decks, "deck")
    return f"{decks} · dealer {_on_soft_17(rules)} · pays {rules.blackjack_pays}"


def changes(old: Rules, new: Rules) -> list[str]:
    return [
        f"{RULES[name].title}: {spelled(was)} → {spelled(now)}"
        for name, (was, now) in differences(old, new).items()
    ]


def departures(rules: Rules) -> list[str]:
    """Where rules differ from the defaults, beyond what the headline says."""
    return [
        f"{RULES[name].title.lower()}: {spelled(value)}"
        for name, (_, value) in differences(Rules(), rules).items()
        if name not in ("decks", "dealer_hits_soft_17", "blackjack_pays")
    ]


def in_full(rules: Rules) -> list[Block]:
    return [
        Text([[line] for line in _the_table(rules)], "The table"),
        Text([[line] for line in _the_moves(rules)], "Your moves"),
        *(_paytable(side_bet, rules.decks) for side_bet in rules.side_bets),
    ]


def edge_lines(edge: float, former: float | None = None, *, warn: bool = False) -> list[Line]:
    figure = _percent(edge) if former in (None, edge) else f"{_percent(former)} → {_percent(edge)}"
    per_thousand = abs(edge) * 1000
    amount = count(round(per_thousand), "chip") if per_thousand >= 0.5 else "nothing"
    verb = "lose" if edge >= 0 else "win"
    lines: list[Line] = [
        [Bold(f"House edge {figure}"), f": players {verb} about {amount} per 1,000 bet."]
    ]
    if warn and edge < 0:
        lines.append([Bold("Warning:"), " these rules favour the players, so chips will inflate."])
    return lines


def _on_soft_17(rules: Rules) -> str:
    return "hits soft 17" if rules.dealer_hits_soft_17 else "stands on soft 17"


def _percent(share: float | None) -> str:
    return f"{share:.2%}".replace("-", "−")


def _the_table(rules: Rules) -> list[str]:
    shuffle = f"after {rules.penetration:.0%} is dealt" if rules.penetration else "every round"
    lines = [
        f"{count(rules.decks, 'deck')}, shuffled {shuffle}.",
        f"Blackjack pays {rules.blackjack_pays}, other wins 1:1. Payouts round down.",
        f"The dealer draws to 17 and {_on_soft_17(rules)}.",
        "The dealer checks for blackjack before you play."
        if rules.hole_card == "peek"
        else "No hole card: a dealer blackjack comes last, and takes doubles and splits too.",
        f"Bets from {rules.min_bet:,} to {rules.max_bet:,}. {count(rules.seats, 'seat')}.",
        f"{rules.bet_seconds} seconds to bet and {rules.turn_seconds} to act. "
        f"Hints are {'on' if rules.hints else 'off'}.",
    ]
    if rules.charlie:
        lines.append(f"Charlie: {rules.charlie} cards without busting wins.")
    return lines


def _the_moves(rules: Rules) -> list[str]:
    totals = "any two cards" if rules.double_on == "any" else f"a hard {rules.double_on}"
    after_split = "also" if rules.double_after_split else "but not"
    aces = "play on" if rules.hit_split_aces else "get one card each"
    resplit = "and may" if rules.resplit_aces else "and may not"
    even_money = " A blackjack may take even money."
    return [
        "No doubling."
        if rules.double_on == "none"
        else f"Double on {totals}, {after_split} after a split.",
        "No splitting."
        if rules.max_hands == 1
        else f"Split cards of equal value, to {rules.max_hands} hands. "
        f"Split aces {aces}, {resplit} be split again.",
        _SURRENDER[rules.surrender],
        f"Insure against an ace for up to half your bet. It pays {INSURANCE_PAYS}:1 "
        f"(house edge {_percent(float(insurance_edge(rules.decks)))})."
        + (even_money if rules.blackjack_pays is Payout.THREE_TO_TWO else "")
        if rules.insurance
        else "No insurance.",
    ]


def _paytable(side_bet: SideBet, decks: int) -> Text:
    pays = " · ".join(f"{result} {odds}:1" for result, odds in PAYTABLES[side_bet].items())
    edge = _percent(float(side_bet_edge(side_bet, decks)))
    return Text([[pays], [f"Its house edge is {edge}."]], _SIDE_BETS[side_bet])
