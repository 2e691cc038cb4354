"""`upcard simulate`: estimates the house edge by playing many rounds with the game engine."""

import json
import time
from pathlib import Path

import click
from rich.console import Console
from rich.progress import Progress

from bot.errors import Failure
from bot.rules_file import load_rules
from core.odds.simulation import simulate
from core.odds.strategies import STRATEGIES, strategies_for


def run(rounds: int, seed: int, strategy: str, rules_file: Path | None, as_json: bool) -> None:
    rules = load_rules(rules_file)
    if strategy not in strategies_for(rules):
        raise Failure(f"The {strategy} strategy is for classic blackjack alone, not {rules.game}.")
    console = Console(stderr=True)
    started = time.perf_counter()
    # With no thread to refresh the bar, it is safe to fork the workers.
    with Progress(
        console=console, auto_refresh=False, transient=True, disable=not console.is_terminal
    ) as progress:
        bar = progress.add_task("Dealing", total=rounds)
        tally = simulate(
            rules,
            STRATEGIES[strategy],
            rounds,
            seed,
            lambda played: progress.update(bar, completed=played, refresh=True),
        )
    speed = rounds / (time.perf_counter() - started)

    if as_json:
        figures = {
            "house_edge_percent": 100 * tally.house_edge,
            "standard_error_percent": 100 * tally.standard_error,
            "rounds": tally.rounds,
            "rounds_per_second": speed,
        }
        click.echo(json.dumps(figures))
        return
    click.secho(f"House edge: {tally.house_edge:.3%} ± {tally.standard_error:.3%}", bold=True)
    click.echo(f"One standard error, over {tally.rounds:,} rounds at {speed:,.0f} a second.")
