"""The commands that teach the best move: `hint` and `review`."""

from core.chat.commands.flows.practise_this import practise_buttons
from core.chat.commands.flows.review import mistakes_among, review_message
from core.chat.commands.flows.typed import table_for_move
from core.chat.commands.player.history import ROUND_GONE, running_tournaments
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import Usage
from core.chat.text.declined import Declined
from core.chat.views.next_steps import with_buttons
from core.house.coaching import grading
from core.house.model.history import PastRound

routes = Routes()


@routes.command("hint", "The best move for your hand, and why")
async def hint(call: Call) -> None:
    await (await table_for_move(call)).hint()


@routes.command("review", "Your last round, decision by decision", costly=True)
async def review(call: Call) -> None:
    history = await call.house.past_rounds.history(call.server, call.person)
    if not history:
        raise Declined(
            "You have no round to review yet. {command} starts one.", command=Usage("join 50")
        )
    await _review(call, history[0])


@routes.control("review", costly=True)
async def review_round(call: Call, round_id: str) -> None:
    """Review the round that a button names. Only the caller's own history is searched for it."""
    history = await call.house.past_rounds.history(call.server, call.person)
    await _review(call, next((past for past in history if past.id == round_id), None))


async def _review(call: Call, past: PastRound | None) -> None:
    if not past or not (record := await call.house.past_rounds.round(call.server, past)):
        raise Declined(ROUND_GONE)
    if past.tournament and past.tournament in await running_tournaments(call):
        raise Declined("A tournament gives no hints. Its hands can be reviewed once it has ended.")
    grades = grading.review(record, past.seat, await call.solve(record.rules))
    buttons = await practise_buttons(call, mistakes_among(grades, record.rules))
    await call.reply(with_buttons(review_message(past, record, grades, call.locale), buttons))
