"""`upcard advise`: the value of each move for one hand."""

import json
from collections import Counter
from pathlib import Path

import click

from bot.errors import Failure
from bot.rules_file import load_rules
from bot.typed_hand import cards_for_total, read_cards
from core.game.cards import Card
from core.game.games import game_of
from core.game.hand import Hand
from core.game.moves import Move, Situation, legal_moves, offers_for
from core.game.rules import Rules
from core.odds.hands import WHOLE_BET, deck_of
from core.odds.solver import solve

Values = dict[Move, float]


def run(cards: tuple[str, ...], dealer: str, rules_file: Path | None, as_json: bool) -> None:
    rules = load_rules(rules_file)
    held = " ".join(cards)
    assumed = cards_for_total(held)
    hand, upcard = _check_deal(assumed or read_cards(held), read_cards(dealer), rules)
    if assumed:
        ranks = " ".join(card.rank for card in assumed)
        click.echo(f"Assuming the cards {ranks}. Name yours for their exact values.", err=as_json)
    moves = legal_moves(hand, 1, rules)
    offers = offers_for(hand, upcard, rules) if len(hand.cards) == 2 else ()
    if not moves and not offers:
        raise Failure(f"There is nothing to decide: {_why_over(hand, rules)}.")

    solution = solve(rules)
    turn, offer = (
        solution.values(Situation(hand.cards, upcard, hand.bet, 1, choice))
        for choice in (moves, offers)
    )
    peeks = game_of(rules).peeks(upcard, rules)
    if Move.SURRENDER in offer and not peeks:
        # Nothing is learnt between the offer and the turn, so whoever surrenders does it early.
        turn[Move.SURRENDER] = offer[Move.SURRENDER]

    if as_json:
        answer = _as_json(turn or offer) | ({"offer": _as_json(offer)} if offer else {})
        click.echo(json.dumps(answer))
        return
    if offer:
        _show("On the offer, for the whole hand", offer)
    if turn:
        _show("On your turn, if the dealer has no blackjack" if peeks else "On your turn", turn)


def _check_deal(
    cards: tuple[Card, ...], upcards: tuple[Card, ...], rules: Rules
) -> tuple[Hand, Card]:
    if len(cards) < 2:
        raise Failure("A hand has at least two cards, such as T 6, or is a total, such as hard 9.")
    if len(upcards) != 1:
        raise Failure("The dealer shows one card, as in: --dealer T")
    for value, count in Counter(card.value for card in (*cards, *upcards)).items():
        if count > (most := rules.decks * deck_of(rules)[value - 1]):
            name = "aces" if value == 1 else f"cards worth {value}"
            raise Failure(f"That takes {count} {name}, and the shoe holds only {most}.")
    if 0 < rules.charlie < len(cards):
        raise Failure(f"No hand goes past {rules.charlie} cards: that many win as a charlie.")
    return Hand(cards, WHOLE_BET), upcards[0]


def _why_over(hand: Hand, rules: Rules) -> str:
    if hand.is_bust:
        return f"the hand is bust at {hand.total.value}"
    if hand.is_charlie(rules.charlie):
        return f"{rules.charlie} cards make a charlie"
    return "the hand is a blackjack" if hand.is_blackjack else "21 stands by itself"


def _best_first(values: Values) -> list[Move]:
    return sorted(values, key=values.__getitem__, reverse=True)


def _as_json(values: Values) -> dict[str, object]:
    moves = _best_first(values)
    return {"best": moves[0], "ev": {move: values[move] for move in moves}}


def _show(heading: str, values: Values) -> None:
    best, *others = _best_first(values)
    click.echo(f"{heading} (expected net, in bets):")
    click.secho(f"  {best:<11}{values[best]:+.4f}  best", bold=True)
    for move in others:
        click.echo(f"  {move:<11}{values[move]:+.4f}")
