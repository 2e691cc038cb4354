"""The `upcard` command line. Each command imports its libraries as it runs, so help is instant."""

from pathlib import Path
from typing import Any

import click

_existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)
_new_file = click.Path(dir_okay=False, writable=True, path_type=Path)
_rules = click.option(
    "--rules", "rules_file", type=_existing_file, help="House rules, as a TOML file."
)
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


class _Count(click.IntRange):
    """A click type for a whole number in a range, written like chips: 10000, 10,000 or 10k."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        from core.chat.text.amounts import read_number

        return super().convert(read_number(str(value)) or value, param, ctx)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="upcard")
def upcard() -> None:
    """Multiplayer blackjack for Discord, Slack and the terminal.

    Try it with `upcard play`. To host it, run `upcard setup` and then `upcard serve`.
    """


@upcard.command()
@_rules
@click.option("--cards", help='Stack the shoe, as in "AS KD TH 9C", at a throwaway server.')
@click.option("--bots", type=click.IntRange(0, 6), default=0, help="Seat computer players.")
def play(rules_file: Path | None, cards: str | None, bots: int) -> None:
    """Play in the terminal."""
    from bot.commands.play import run

    run(rules_file, cards, bots)


@upcard.command()
def setup() -> None:
    """Ask for the tokens, check them and save them in .env."""
    from bot.commands.setup import run

    run()


@upcard.command()
def serve() -> None:
    """Run the bot on every platform whose tokens are set."""
    from bot.commands.serve import run

    run()


@upcard.command()
def doctor() -> None:
    """Check the settings, the tokens and the store."""
    from bot.commands.doctor import run

    run()


@upcard.command()
def slack_manifest() -> None:
    """Print an app manifest to paste into Slack."""
    from bot.commands.slack_manifest import run

    run()


@upcard.command()
@_rules
@_json
def edge(rules_file: Path | None, as_json: bool) -> None:
    """Give the exact house edge."""
    from bot.commands.edge import run

    run(rules_file, as_json)


@upcard.command()
@click.argument("cards", nargs=-1, required=True)
@click.option(
    "--dealer",
    default="",
    help="The upcard, or both in Double Exposure, as in T,2.",
)
@click.option("--doubled", is_flag=True, help="The hand is already doubled.")
@_rules
@_json
def advise(
    cards: tuple[str, ...], dealer: str, doubled: bool, rules_file: Path | None, as_json: bool
) -> None:
    """Value each move, as in: upcard advise T 6 --dealer T

    CARDS may also be written together, as A7 or A+A, or as a total, such as soft 18.
    In Spanish 21 their suits count, if all have one.
    """
    from bot.commands.advise import run

    run(cards, dealer, doubled, rules_file, as_json)


@upcard.command()
@_rules
@click.option("--png", type=_new_file, help="Also save the chart as a picture.")
def chart(rules_file: Path | None, png: Path | None) -> None:
    """Show the strategy chart."""
    from bot.commands.chart import run

    run(rules_file, png)


@upcard.command()
@click.option("--rounds", type=_Count(2, 10**10), default=100_000, show_default=True)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@click.option(
    "--strategy",
    type=click.Choice(["basic", "counter"], case_sensitive=False),
    default="basic",
    show_default=True,
)
@_rules
@_json
def simulate(rounds: int, seed: int, strategy: str, rules_file: Path | None, as_json: bool) -> None:
    """Play many rounds at the real table, on all cores."""
    from bot.commands.simulate import run

    run(rounds, seed, strategy, rules_file, as_json)


@upcard.command()
@click.argument("file", type=_existing_file)
def verify(file: Path) -> None:
    """Check a shoe's record: its commitment, cards and payouts."""
    from bot.commands.verify import run

    run(file)


@upcard.command()
def audit() -> None:
    """Check that every server's chips add up."""
    from bot.commands.audit import run

    run()


@upcard.command()
@click.argument("file", type=_new_file)
def backup(file: Path) -> None:
    """Save the whole store to a file, while play goes on."""
    from bot.commands.backup import run

    run(file)


@upcard.command()
@click.argument("file", type=_existing_file, required=False)
@click.option("--overwrite", is_flag=True, help="Back up the store's data, and replace it.")
def restore(file: Path | None, overwrite: bool) -> None:
    """Load a backup or, with no FILE, list the backups.

    A restore undoes all play since the backup, and also later bans, breaks and erasures.
    """
    from bot.commands.restore import run

    run(file, overwrite)


@upcard.command()
def salvage() -> None:
    """Go on with a damaged store, without a backup."""
    from bot.commands.salvage import run

    run()


@upcard.command()
@click.argument("server")
@click.option("--yes", "is_confirmed", is_flag=True, help="Do not ask first.")
def delete_server(server: str, is_confirmed: bool) -> None:
    """Delete one server's data now, named as in: discord:123"""
    from bot.commands.delete_server import run

    run(server, is_confirmed)
