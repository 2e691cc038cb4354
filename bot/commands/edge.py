"""`upcard edge`: prints the house edge of a set of rules, and of their side bets."""

import json
from pathlib import Path

import click

from bot.rules_file import load_rules
from core.odds.side_bets import insurance_edge, side_bet_edge
from core.odds.solver import solve


def run(rules_file: Path | None, as_json: bool) -> None:
    rules = load_rules(rules_file)
    edge = solve(rules).house_edge
    beside = {str(bet): float(side_bet_edge(bet, rules.decks)) for bet in rules.side_bets}
    if rules.insurance:
        beside["insurance"] = float(insurance_edge(rules))

    if as_json:
        percents = {name: 100 * share for name, share in beside.items()}
        click.echo(json.dumps({"house_edge_percent": 100 * edge, "side_bets_percent": percents}))
        return
    click.secho(f"House edge: {edge:.4%}", bold=True)
    click.echo(
        f"Players {'lose' if edge >= 0 else 'win'} about {abs(edge) * 1000:.1f} chips "
        "per 1,000 bet, with perfect play from a full shoe."
    )
    for name, share in beside.items():
        click.echo(f"Edge on {name}: {share:.4%}")
