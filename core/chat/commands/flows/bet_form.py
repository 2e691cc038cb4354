"""What bets at all tables share: the form, parsing amounts, and the notice of a capped bet."""

from core.chat.dispatch.call import Call
from core.chat.dispatch.line_options import key
from core.chat.form import TextField
from core.chat.text.amounts import parse_amount
from core.chat.text.catalogue import Phrase, Term
from core.game.bets import Amounts
from core.game.events import BetPlaced
from core.game.rules import Rules
from core.game.side_bets import PAYTABLES, SideBet
from core.house.tables.snapshot import Played

AMOUNTS = "Such as 100, 1.5k, 10%, min, max, half or all"
SIDE_OPTIONS = {SideBet.PAIRS: "pairs", SideBet.TWENTY_ONE_PLUS_THREE: "21-plus-3"}
_SIDE_LABELS = {
    SideBet.PAIRS: Phrase("Pairs side bet"),
    SideBet.TWENTY_ONE_PLUS_THREE: Phrase("21+3 side bet"),
}


async def open_bet_form(call: Call, form_id: str, rules: Rules) -> None:
    locale = call.locale
    hint = locale.text(
        "From {least} to {most}, or 10%, min, max, half or all",
        least=rules.min_bet,
        most=rules.max_bet,
    )
    fields = [TextField("amount", locale.text(Term("noun", "Bet")), hint)]
    for side_bet in rules.side_bets:
        pays, label = PAYTABLES[side_bet].values(), locale.text(_SIDE_LABELS[side_bet])
        hint = locale.text(
            "Pays {least}:1 to {most}:1. Leave it empty for none.", least=min(pays), most=max(pays)
        )
        fields.append(TextField(SIDE_OPTIONS[side_bet], label, hint, required=False))
    await call.open(form_id, Phrase("Place a bet"), fields, Term("verb", "Bet"))


def read_amounts(call: Call) -> Amounts:
    main = parse_amount(call.values.get("amount", ""), call.locale, field="amount")
    pairs, three = (
        parse_amount(call.values.get(name, "").strip() or "0", call.locale, zero=True, field=name)
        for name in SIDE_OPTIONS.values()
    )
    return Amounts(main, pairs, three)


def main_bet(call: Call, amount: str) -> Amounts | None:
    """Parse a main bet, typed or from a button's id. Return None for "same", the last bet."""
    return None if key(amount) == "same" else Amounts(parse_amount(amount, call.locale))


def bet_placed(played: Played, person: str) -> BetPlaced:
    return next(e for e in played.events if isinstance(e, BetPlaced) and e.player == person)


def cut_words(played: Played, person: str) -> list[Phrase]:
    """Return a notice if the person's bet was cut down to the table's maximum."""
    cut = Phrase("Your bet was cut down to the table's maximum, {most}.")
    return [cut.given(most=played.table.view.rules.max_bet)] * bet_placed(played, person).was_cut
