"""`upcard slack-manifest`: prints the app manifest, to paste into Slack."""

import json

import click

from adapters.slack.manifest import manifest
from bot.settings import load_settings


def run() -> None:
    options = load_settings().slack
    click.echo(json.dumps(manifest(options), indent=2))
    if options.mode != "socket" and not options.public_url:
        click.echo("Its addresses are blanks. Set SLACK_PUBLIC_URL, and print it again.", err=True)
