"""Asks for a platform's tokens, and saves each one as soon as it has been checked."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import click

from bot.settings import read_settings
from bot.setup.dialog import ask, warn
from bot.setup.env_writer import make_private, save_setting
from bot.setup.pasted_token import (
    DISCORD,
    SLACK_APP,
    SLACK_BOT,
    extract_token,
    find_mistake,
    setting_of,
)
from core.chat.platform import CannotConnect

Result = TypeVar("Result")

_LABELS = {
    DISCORD: "Discord bot token",
    SLACK_APP: "Slack app-level token (xapp-…)",
    SLACK_BOT: "Slack bot token (xoxb-…)",
}


def collect_tokens(
    names: Sequence[str], check: Callable[[str, str], Result], refusal: type[CannotConnect]
) -> dict[str, Result]:
    """Ask until each setting in `names` has a token that the platform has not refused.

    `check` takes a setting's name and a token. It raises `refusal` for a wrong token, and any
    other `CannotConnect` if the platform cannot be asked; that token is saved unchecked.
    Return the result of `check` for each setting whose token was accepted.
    """
    results: dict[str, Result] = {}
    pending = list(names)
    keepable = {name: token for name in names if _fits(token := _in_force(name), name)}
    while pending:
        name, entered = _ask_for_token(pending, can_keep=pending[0] in keepable)
        token = entered or keepable[name]
        try:
            results[name] = check(name, token)
        except refusal as error:
            click.echo(str(error))
            if keepable.get(name) == token:
                del keepable[name]
            continue
        except CannotConnect as error:
            warn(f"The token could not be checked. {error}")
        except KeyboardInterrupt:
            if not _in_force(name):  # Ctrl-C must not replace a token that may be working.
                _save(name, token)
            raise
        if entered:
            _save(name, token)
        else:
            _keep(name)
        pending.remove(name)
    return results


def _ask_for_token(pending: Sequence[str], *, can_keep: bool) -> tuple[str, str]:
    """Ask for the first pending setting. Return a pending setting's name and its token.

    The token is empty if the operator keeps the one that is set.
    """
    asked = pending[0]
    hint = "hidden; Enter keeps the one that is set" if can_keep else "hidden"
    while True:
        answer = ask(f"{_LABELS[asked]} [{hint}]", is_secret=True)
        if can_keep and not answer:
            return asked, ""
        token = extract_token(answer)
        name = setting_of(token, asked)
        if mistake := find_mistake(token, name):
            click.echo(mistake)
        elif name not in pending:
            click.echo(f"That is the {_LABELS[name]}, which is already saved.")
        else:
            if name != asked:
                click.echo(f"That is the {_LABELS[name]}, so it goes in {name}.")
            return name, token


def _keep(name: str) -> None:
    make_private()
    click.echo(f"Kept {name} as it is.")


def _save(name: str, token: str) -> None:
    has_replaced = save_setting(name, token)
    click.echo(f"Saved {name} in .env, which only its owner can read.")
    if has_replaced:
        click.echo("The earlier line stays there as a comment, until you delete it.")
    if _in_force(name) != token:
        warn(f"{name} is also set in the environment, which overrides .env. Unset it there.")


def _in_force(name: str) -> str:
    """Return the token that `upcard serve` would use for the setting `name`, or "" if unset."""
    token: str = getattr(read_settings(), name.lower()).get_secret_value()
    return token


def _fits(token: str, name: str) -> bool:
    """True if `token` has the right form for the setting `name`."""
    return setting_of(token, name) == name and not find_mistake(token, name)
