"""The error that ends a command with one message on standard error and a non-zero exit code."""

import click


class Failure(click.ClickException):
    """An expected failure of a command. The message names the cause and what to do next."""
