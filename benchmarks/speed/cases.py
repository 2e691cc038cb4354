"""Every chat command and every `upcard` subcommand, with the words that show it did its work.

A new command needs a row here. A chat case is a list of steps, of which only the last is timed.
Each run of a case has a channel of its own, and two new admins, `{me}` and `{other}`. `{n}` is a
number that no other run has. The cases run in this order, on one server.
"""

from typing import NamedTuple


class Step(NamedTuple):
    """One interaction, and a pattern for what it must show, in private or in the channel."""

    how: str
    what: str | dict[str, str]
    shows: str
    """In the text that this is sought in, a button reads "[Label]"."""
    by: str = "me"
    channel: str = "room{n}"
    file: str | None = None
    luck: str = ""
    """A pattern that depends on the cards. If the step does not show it, the case starts over."""


def typed(line, shows, **rest):
    return Step("type", line, shows, **rest)


def clicked(label, shows):
    return Step("click", label, shows)


def submitted(shows, **values):
    return Step("submit", values, shows)


DEALT = r"\[Stand\]|\[Decline\]|Next round"
SOLO_DEALT = r"\[Stand\]|\[Decline\]|\[Bet 10\]"
SAVED = "This holds for"

SEATED = [typed("join", "{me}")]
IN_HAND = [typed("join 10", DEALT, luck=r"\[Stand\]")]
PLAYED = [*IN_HAND, typed("play stand", "Next round")]
FORGET = typed("me forget", "Erase your data")
BREAK = typed("me break 1h", "You are on a break")
BAN = typed("admin ban @{me} 1h", "is banned, and out", by="other")
SET = typed("admin set max_bet {n}", SAVED)
RULES_FORM = [
    typed("admin rules", "Edit the rules"),
    clicked("Limits and time", "max_bet"),
    submitted(SAVED, max_bet="{n}"),
]
PRESET = [typed("admin preset downtown channel", "Not applied yet"), clicked("Apply", SAVED)]
IMPORT_CHIPS = [typed("admin chips import", "rows"), submitted("This sets", rows="{my_id},{n}")]
OPENED = [typed("admin tournament open", "The tournament is open")]
ENTERED = [*OPENED, typed("tournament join", "You are in")]
STARTED = [
    *ENTERED,
    typed("tournament join", "You are in", by="other"),
    typed("admin tournament start", "has begun, with 2"),
]
LISTED = typed("admin shop add Title {n} price:10", "is now in")
UNLISTED = typed("admin shop remove Title {n}", "no longer for sale")
OFFERED = [typed("admin chips set @{me} 5k", "now has"), typed("shop buy Night Owl", "Buy this")]
END_SEASON = typed("admin season end", r"End season \d+")
RESET = typed("admin chips reset", "Reset the economy")

CHAT_COMMANDS = {
    "help": [typed("help", "How to play")],
    "rules": [typed("rules", "House edge")],
    "join": SEATED,
    "bet": [*SEATED, typed("bet 10", DEALT)],
    "play": PLAYED,
    "play insure": [
        typed("solo 10", SOLO_DEALT, luck=r"\[Insur"),
        typed("play insure", "insurance (lost|won)"),
    ],
    "hint": [*IN_HAND, typed("hint", "is best")],
    "leave": [*SEATED, typed("leave", "You have left")],
    "table": [*SEATED, typed("table", "Place your bets")],
    "solo": [typed("solo 10", SOLO_DEALT)],
    "bots": [*SEATED, typed("bots add basic", "Basic bot 1")],
    "balance": [typed("balance", "You have 1,000")],
    "daily": [typed("daily", "Here are your daily")],
    "bailout": [
        typed("daily", "Here are your daily"),
        typed("admin chips set @{me} 0", "now has 0"),
        typed("bailout", "Here is a bailout"),
    ],
    "give": [typed("give @{other} 10", "You gave")],
    "shop": [typed("shop", "Living Legend")],
    "shop buy, confirmed": [*OFFERED, clicked("Pay 3,500", "is yours for good")],
    "stats": [*PLAYED, typed("stats", r"Your stats.*bankroll\.png")],
    "leaderboard": [*PLAYED, typed("leaderboard", "You are number")],
    "history": [*PLAYED, typed("history", "Rounds of")],
    "review": [*PLAYED, typed("review", "Review of round")],
    "practice count": [typed("practice count", "Hi-Lo")],
    "practice count, dealt": [
        typed("practice count", "Hi-Lo"),
        clicked("Deal the first round", "Next round"),
    ],
    "practice": [typed("practice", "What is the best move")],
    "practice, answered": [
        typed("practice", "What is the best move", luck=r"\[Stand\]"),
        clicked("Stand", "is best"),
    ],
    "puzzle": [typed("puzzle", "Hand 1 of 5")],
    "puzzle, answered": [typed("puzzle", "Hand 1 of 5"), clicked("Stand", "Hand 2 of 5")],
    "chart": [typed("chart", "Strategy chart")],
    "verify": [*PLAYED, typed("admin close", "table is closed"), typed("verify", "Passed")],
    "me phrase": [typed("me phrase open sesame", "Your phrase is set")],
    "me break": [*SEATED, BREAK],
    "me forget": [*PLAYED, FORGET],
    "me forget, confirmed": [*PLAYED, FORGET, clicked("Erase my data", "Your data is erased")],
    "admin help": [typed("admin help", "Running the house")],
    "admin setup": [typed("admin setup", "Set up blackjack")],
    "admin lobby": [typed("admin lobby", "The lobby is in")],
    "admin rules": RULES_FORM[:1],
    "admin rules, a form saved": RULES_FORM,
    "admin set": [SET],
    "admin set, and the new edge": [typed("admin set decks 3 channel", "House edge 0")],
    "admin preset": PRESET[:1],
    "admin preset, applied": PRESET,
    "admin export": [typed("admin export", r"upcard-rules\.toml")],
    "admin import": [typed("admin import", "toml"), submitted(SAVED, toml="max_bet = {n}")],
    "admin settings": [typed("admin settings gift_limit {n}", "Settings saved")],
    "admin chips grant": [typed("admin chips grant @{other} 5", "now has 1,005")],
    "admin chips take": [typed("admin chips take @{other} 5", "now has 995")],
    "admin chips set": [typed("admin chips set @{other} 5", "now has 5")],
    "admin chips export": [typed("admin chips export", r"These are.*upcard-chips")],
    "admin chips import": IMPORT_CHIPS,
    "admin chips import, confirmed": [*IMPORT_CHIPS, clicked("Import chips", "has set 1 wallet")],
    "admin ledger": [*PLAYED, typed("admin ledger @{me}", "Movements of")],
    "admin kick": [*SEATED, typed("admin kick @{me}", "has lost their seat", by="other")],
    "admin close": [*SEATED, typed("admin close", "The table is closed")],
    "admin ban": [*SEATED, BAN],
    "admin bans": [BAN, typed("admin bans", ": The ban ends", by="other")],
    "admin unban": [BAN, typed("admin unban @{me}", "may play again", by="other")],
    "admin overview": [*PLAYED, typed("admin overview", r"chips in all.*overview\.png")],
    "admin shop add": [LISTED],
    "admin shop remove": [LISTED, UNLISTED],
    "admin pit": [*PLAYED, typed("admin pit", "The pit boss")],
    "admin log": [SET, typed("admin log", "Admin log.*→")],
    "admin season end": [END_SEASON],
    "admin season end, confirmed": [END_SEASON, clicked("End the season", "The season is over")],
    "admin tournament open": OPENED,
    "admin tournament start": STARTED,
    "admin tournament cancel": [*ENTERED, typed("admin tournament cancel", "is cancelled, and")],
    "tournament join": ENTERED,
    "tournament leave": [*ENTERED, typed("tournament leave", "You have withdrawn")],
    "tournament standings": [*ENTERED, typed("tournament standings", "You have entered")],
    "tournament play": [*STARTED, typed("tournament play", "You are ready")],
    "bet, beside those tournaments": [*SEATED, typed("bet 10", DEALT)],
    "admin chips reset": [RESET],
    "admin chips reset, confirmed": [RESET, clicked("Reset everything", "The economy is reset")],
}


class Run(NamedTuple):
    """A command line after `upcard`, and a pattern for what it must print."""

    line: str
    prints: str
    stdin: str = ""
    runs_on: bool = False
    """True if the command does not end by itself, and is timed until it prints that."""


SUBCOMMANDS = [
    Run("--help", "Commands:"),
    Run("play", r"you: [\d,]+ chips", "join 10\nquit\n"),
    Run("setup", "add the bot to your server", "discord\n{token}\n"),
    Run("serve", "Ready", runs_on=True),
    Run("doctor", "No faults found"),
    Run("slack-manifest", "slash_commands"),
    Run("edge", "House edge: 0.33"),
    Run("advise T 6 --dealer T", "(?i)surrender"),
    Run("chart", "(?i)hard"),
    Run("chart --png chart.png", "(?i)hard"),
    Run("simulate --rounds 10k", "over 10,000 rounds"),
    Run("verify {shoe}", "Commitment"),
    Run("audit", "{wallets} wallets.*Every chip is accounted for"),
    Run("backup saved", r"Saved [\d,]+ keys"),
    Run("restore saved --overwrite", r"Restored [\d,]+ keys"),
    Run("salvage", "{wallets} wallets.*Every chip is accounted for"),
    Run("delete-server {server} --yes", "Deleted the data"),
]
