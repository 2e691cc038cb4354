"""Asks the operator questions and prints findings, on a terminal or over pipes.

No answer is ever printed back, as click's choices would do, since any answer may be a token.
Ctrl-C and the end of the input raise `click.Abort` or `KeyboardInterrupt`.
"""

import sys
from collections.abc import Iterable, Sequence

import click

from core.chat.platform import Finding


def ask(question: str, *, is_secret: bool = False) -> str:
    if sys.stdin.isatty():
        answer: str = click.prompt(question, default="", show_default=False, hide_input=is_secret)
        return answer.strip()
    # click's hidden prompt would read the controlling terminal, and not the pipe.
    click.echo(f"{question}:")
    if not (line := sys.stdin.buffer.readline()):
        raise click.Abort
    return line.decode("utf-8-sig", errors="replace").strip()


def choose(question: str, choices: Sequence[str], default: str = "") -> str:
    """Ask until the answer is one of `choices`, or the start of one, in any case."""
    listed = "/".join(choice.upper() if choice == default else choice for choice in choices)
    while True:
        answer = ask(f"{question} [{listed}]").lower() or default
        matches = [choice for choice in choices if choice.startswith(answer)]
        if len(matches) == 1:
            return matches[0]
        click.echo(f"Answer {', '.join(choices[:-1])} or {choices[-1]}.")


def show(findings: Iterable[Finding]) -> None:
    for finding in findings:
        if finding.remedy:
            warn(f"{finding.text} {finding.remedy}")
        else:
            click.echo(finding.text)


def warn(text: str) -> None:
    click.echo(f"{click.style('Warning:', fg='yellow')} {text}")
