"""`upcard advise`: prints the expected value of each move for one hand."""

import json
from collections import Counter
from pathlib import Path

import click

from bot.errors import Failure
from bot.rules_file import load_rules
from bot.typed_hand import cards_for_total, has_suits, read_cards
from core.game.cards import Card
from core.game.games import game_of
from core.game.games.game import Game
from core.game.hand import Hand, may_be_blackjack
from core.game.moves import Move, situation_of
from core.game.rules import Rules
from core.odds.best_play import best_first
from core.odds.hands import WHOLE_BET, shoe_of
from core.odds.payoffs import DEALER_BLACKJACK
from core.odds.solver import solve
from core.odds.upcards import upcards_of

Values = dict[Move, float]

_DEALER_SHOWS = (
    "The dealer shows no card in this game, so leave out --dealer.",
    "The dealer shows one card, as in: --dealer T",
    "The dealer shows two cards in this game, as in: --dealer T,2",
)


def run(
    cards: tuple[str, ...], dealer: str, doubled: bool, rules_file: Path | None, as_json: bool
) -> None:
    rules, held = load_rules(rules_file), " ".join(cards)
    game, assumed = game_of(rules), cards_for_total(held)
    hand = Hand(assumed or read_cards(held), WHOLE_BET, ending="doubled" if doubled else None)
    by_total = cards_for_total(dealer) if upcards_of(rules).how_many == 2 else None
    upcards = by_total or read_cards(dealer)
    _check_deal(hand, upcards, rules)
    if assumed:
        told = f"Assuming the cards {_ranks(assumed)}. Name yours for their exact values."
        click.echo(told, err=as_json)
    if by_total:
        click.echo(f"Assuming that the dealer shows {_ranks(by_total)}.", err=as_json)
    moves = () if Hand(upcards).is_blackjack else game_of(rules).legal_moves(hand, 1, rules)
    offers = (
        game_of(rules).offers(hand, upcards[0], rules) if upcards and len(hand.cards) == 2 else ()
    )
    if not moves and not offers:
        raise Failure(f"There is nothing to decide: {_why_over(hand, upcards, rules)}.")

    solution, suits = solve(rules), not assumed and has_suits(held)
    turn, offer = (
        solution.values(situation_of(hand, upcards, 1, choice), suits=suits)
        for choice in (moves, offers)
    )
    if Move.SURRENDER in offer and not game.peeks(rules):
        # Nothing is learnt between the offer and the turn, so whoever surrenders does it early.
        turn[Move.SURRENDER] = offer[Move.SURRENDER]
        turn = best_first(turn)

    if as_json:
        answer = _as_json(turn or offer) | ({"offer": _as_json(offer)} if offer else {})
        click.echo(json.dumps(answer))
        return
    if offer:
        _show("On the offer, for the whole hand", offer, game)
    if turn:
        has_peeked = game.peeks(rules) and len(upcards) < 2 and all(map(may_be_blackjack, upcards))
        given = f", if the dealer has no {game.title_of(DEALER_BLACKJACK)}" if has_peeked else ""
        _show(f"On your turn{given}", turn, game)


def _check_deal(hand: Hand, upcards: tuple[Card, ...], rules: Rules) -> None:
    cards = hand.cards
    if len(cards) < 2:
        raise Failure("A hand has at least two cards, such as T 6, or is a total, such as hard 9.")
    if len(upcards) != (shown := upcards_of(rules).how_many):
        raise (Failure if upcards else click.UsageError)(_DEALER_SHOWS[shown])
    for value, count in Counter(card.value for card in (*cards, *upcards)).items():
        if count > (most := shoe_of(rules)[value - 1]):
            name = "aces" if value == 1 else f"cards worth {value}"
            raise Failure(f"That takes {count} {name}, and the shoe holds only {most}.")
    if 0 < rules.charlie < len(cards):
        raise Failure(f"No hand goes past {rules.charlie} cards: that many win as a charlie.")
    if hand.is_doubled and rules.double_on == "none":
        raise Failure("These rules allow no doubling, so leave out --doubled.")
    if hand.is_doubled and len(cards) < 3:
        raise Failure("A doubled hand has taken a card, so name at least three, such as 5 6 4.")


def _why_over(hand: Hand, upcards: tuple[Card, ...], rules: Rules) -> str:
    if Hand(upcards).is_blackjack:
        return "the dealer's blackjack ends the round"
    if hand.is_bust:
        return f"the hand is bust at {hand.total.value}"
    if hand.is_charlie(rules.charlie):
        return f"{rules.charlie} cards make a charlie"
    if title := game_of(rules).title_of(hand):
        return f"the hand is a {title}"
    return "21 stands by itself" if hand.total.value == 21 else "a doubled hand stands by itself"


def _ranks(cards: tuple[Card, ...]) -> str:
    return " ".join(card.rank for card in cards)


def _as_json(values: Values) -> dict[str, object]:
    return {"best": next(iter(values)), "ev": values}


def _show(heading: str, values: Values, game: Game) -> None:
    best, *others = values
    click.echo(f"{heading} (expected net, in bets):")
    click.secho(f"  {game.word_for(best):<11}{values[best]:+.4f}  best", bold=True)
    for move in others:
        click.echo(f"  {game.word_for(move):<11}{values[move]:+.4f}")
