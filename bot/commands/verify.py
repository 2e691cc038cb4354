"""`upcard verify`: checks a shoe's record, with no store and no token."""

from pathlib import Path

import click

from bot.errors import Failure
from core.chat.files.shoe_file import MAX_BYTES, limits_of_proof, parse_record, verdict
from core.chat.text.declined import Declined
from core.chat.text.locale import ENGLISH
from core.game.replay import first_difference


def run(path: Path) -> None:
    try:
        with path.open("rb") as file:
            record = parse_record(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise Failure(f"Cannot read {path}: {error.strerror}.") from None
    except Declined as problem:
        raise Failure(f"Cannot check {path}. {problem}") from None
    if difference := first_difference(record):
        raise Failure(verdict(record, difference, ENGLISH))
    click.echo(verdict(record, None, ENGLISH))
    click.echo(f"Commitment: {record.shoe.commitment}")
    for limit in limits_of_proof(record.shoe):
        click.echo(ENGLISH.text(limit))
