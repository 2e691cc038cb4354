"""Words the review of a finished round, and the button that marks the play and opens the review."""

from core.chat.commands.flows.practise_this import Mistake
from core.chat.message import Button, Message, Text
from core.chat.text.catalogue import Fact, Phrase, Signed, Term
from core.chat.text.facts import labelled
from core.chat.text.history_words import round_name
from core.chat.text.locale import Locale
from core.chat.text.terms import ABSENCES, label_of
from core.chat.views.hint import SIGNS, facing, visible_cost
from core.game.log import Decided
from core.game.moves import least_cost
from core.game.records import RoundRecord
from core.game.rules import Rules
from core.house.coaching import grading
from core.house.coaching.grading import Grade, Mark
from core.house.coaching.habits import habit_of
from core.house.model.history import PastRound, round_id
from core.odds.positions import Position
from core.odds.solver import Solution

_SOLO_SEAT = 1
_LABELS = {
    Mark.BEST: Term("how a round was played", "Well played"),
    Mark.CLOSE: Term("how a round was played", "Close call"),
    Mark.MISTAKE: Term("how a round was played", "Mistake"),
}


def review_button(record: RoundRecord, solution: Solution | None, locale: Locale) -> Button | None:
    """Return the button that opens a solo round's review, or None if the round had no decision.

    The label is the mark of the player's worst move, or "Review" until the rules are solved.
    """
    if not any(type(entry) is Decided for entry in record.log):
        return None
    mark = _worst_mark(grading.review(record, _SOLO_SEAT, solution)) if solution else None
    label: Fact = Term("button", "Review") if mark is None else [SIGNS[mark], _LABELS[mark]]
    return Button(f"review:{round_id(record.table, record.number)}", locale.text(label), key="*")


def review_message(
    past: PastRound, record: RoundRecord, grades: list[Grade], locale: Locale
) -> Message:
    summary: Fact = [
        _verdict(grades),
        " ",
        Phrase("The round came to {net}.", net=Signed(past.net)),
    ]
    lines = locale.lines([*(_grade_words(each, record.rules) for each in grades), summary])
    if past.tournament:
        title = labelled(Term("button", "Review"), round_name(past))
    elif past.channel:
        title = Phrase("Review of round {number}")
    else:
        title = Phrase("Review of solo round {number}")
    return Message([Text(lines)], locale.text(title.given(number=str(record.number))))


def mistakes_among(grades: list[Grade], rules: Rules) -> list[Mistake]:
    """Return the mistakes that the player made, and not the table while they were away."""
    return [
        Mistake(habit_of(decided, best, rules), Position.of(decided.situation).hand)
        for decided, best, _, mark in grades
        if mark is Mark.MISTAKE and not decided.absence
    ]


def _worst_mark(grades: list[Grade]) -> Mark | None:
    """Return the worst mark among the moves that the player made, or None if there was no move."""
    return max((grade.mark for grade in grades if not grade.decided.absence), default=None)


def _verdict(grades: list[Grade]) -> Phrase:
    if not grades:
        return Phrase("You had no decision to make.")
    own = [grade for grade in grades if not grade.decided.absence]
    if cost := sum(grade.cost for grade in own if grade.mark is Mark.MISTAKE):
        return Phrase("Mistakes cost you {cost} chips on average.", cost=visible_cost(cost))
    if len(own) < len(grades):
        return Phrase("What the table decided for you counts as no mistake of yours.")
    if _worst_mark(own) is Mark.CLOSE:
        return Phrase("A close call is no mistake, though accuracy counts only the best move.")
    return Phrase("You played it perfectly.")


def _grade_words(grade: Grade, rules: Rules) -> Fact:
    decided = grade.decided
    if grade.mark is Mark.BEST:
        phrase = Phrase("{facing}: <b>{move}</b>{absence} was best.")
    elif decided.absence and least_cost(grade.best, decided.situation.bet):
        phrase = Phrase(
            "{facing}: <b>{move}</b>{absence}. {best} was better, by {cost} chips, "
            "if you could pay for it."
        )
    elif grade.mark is Mark.CLOSE:
        phrase = Phrase(
            "{facing}: <b>{move}</b>{absence} was close. {best} was better by only {cost} chips."
        )
    else:
        phrase = Phrase("{facing}: <b>{move}</b>{absence}. {best} was better, by {cost} chips.")
    graded = phrase.given(
        facing=facing(decided.situation),
        move=label_of(decided.move, rules),
        absence=[" (", ABSENCES[decided.absence], ")"] if decided.absence else [],
        best=label_of(grade.best, rules),
        cost=visible_cost(grade.cost),
    )
    return [SIGNS[grade.mark], graded]
