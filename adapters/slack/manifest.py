"""The app manifest that sets Upcard up in Slack."""

import json
from urllib.parse import quote

from adapters.slack.markup import Json
from adapters.slack.options import (
    APP_NAME,
    EVENTS,
    EVENTS_PATH,
    REDIRECT_PATH,
    SCOPES,
    SlackOptions,
)
from core.chat.command import ADMINS, GROUPS, PLAYERS


def creation_link(options: SlackOptions) -> str:
    """Return a link to Slack's page for creating an app, with the manifest filled in."""
    compact = json.dumps(manifest(options), separators=(",", ":"))
    return f"https://api.slack.com/apps?new_app=1&manifest_json={quote(compact, safe='')}"


def manifest(options: SlackOptions) -> Json:
    url = options.address(EVENTS_PATH)
    command_url, request_url = (
        ({}, {}) if options.uses_socket else ({"url": url}, {"request_url": url})
    )
    commands = [
        (options.command, PLAYERS, "join | bet 100 | balance | help"),
        (f"{options.command}-admin", ADMINS, "setup | lobby | rules | settings | log"),
    ]
    oauth: Json = {"scopes": {"bot": list(SCOPES)}}
    if options.mode == "oauth":
        oauth["redirect_urls"] = [options.address(REDIRECT_PATH)]
    return {
        "display_information": {"name": APP_NAME, "description": GROUPS[PLAYERS,]},
        "features": {
            "bot_user": {"display_name": APP_NAME, "always_online": True},
            # Files and pictures arrive in the Messages tab.
            "app_home": {"messages_tab_enabled": True, "messages_tab_read_only_enabled": True},
            "slash_commands": [
                {
                    "command": f"/{name}",
                    "description": GROUPS[group,],
                    "usage_hint": hint,
                    "should_escape": True,
                    **command_url,
                }
                for name, group, hint in commands
            ],
        },
        "oauth_config": oauth,
        "settings": {
            "event_subscriptions": {"bot_events": list(EVENTS), **request_url},
            "interactivity": {"is_enabled": True, **request_url},
            "socket_mode_enabled": options.uses_socket,
            "org_deploy_enabled": False,
            "token_rotation_enabled": False,
        },
    }
