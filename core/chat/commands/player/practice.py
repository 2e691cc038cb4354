"""The command `practice`, and the buttons of its decisions."""

from core.chat.command import Option
from core.chat.commands.player.count_drill import serve_count
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes

routes = Routes()


@routes.command(
    "practice",
    "Practise the best move or counting cards, with no chips at stake",
    Option("skill", "What to practise: moves by default, or the count", choices=("moves", "count")),
    Option("answer", "Only if you prefer typing to the buttons: a move or a count", kind="text"),
)
async def practice(call: Call) -> None:
    if call.values.get("skill") == "count":
        await serve_count(call, call.values.get("answer", ""))
