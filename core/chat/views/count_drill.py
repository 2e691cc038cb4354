"""The messages of `practice count`: the lesson, each stage of a drill, and the way back to one.

A drill's message follows from its stored state alone, so a second click shows the same again.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.chat.message import Block, Bold, Button, Cards, Line, Message, Note, Rows, Text, Usage
from core.chat.text.catalogue import Phrase, Several, Signed
from core.chat.text.count_words import cause_words, signed, sum_words, tag_words
from core.chat.text.earned_words import EARNED
from core.chat.text.game_words import GAME_WORDS
from core.chat.text.locale import Locale
from core.chat.text.round_words import total_words
from core.chat.views.buttons import in_fives
from core.chat.views.next_steps import command_button
from core.chat.views.rows import dealer_row
from core.game.games import GAMES, game_of
from core.game.hand import Hand
from core.game.rules import Rules
from core.house.model.count_drill import (
    ANSWERS,
    DECKS,
    ROUNDS,
    Check,
    CountDrill,
    DrillRound,
    DrillStage,
    cards_of,
)
from core.house.model.earned import EarnedTitle
from core.odds.counting import RANKS_BY_TAG, TAGS, running_count

START, NEXT, GO_ON, ANSWER = "count-start", "count-next", "count-on", "count-answer"
"""The names of the controls. Each id goes on with the drill's `step_id`."""

_TITLE = Phrase("Counting cards with Hi-Lo")
_Controls = Sequence[Sequence[Button]]


def lesson(last: CountDrill | None, rules: Rules, locale: Locale) -> Message:
    """Return all that a beginner needs to start. `last` is the person's finished drill, if any."""
    why = [
        Phrase(
            "A shoe that is rich in tens and aces favours the player. "
            "The count tells you when it is, so that you can bet more then."
        )
    ]
    if not game_of(rules).is_counted:
        why.append(
            Phrase(
                "This is for classic blackjack. It does not apply to {game}, which is played here.",
                game=GAME_WORDS[rules.game].name,
            )
        )
    tags = Phrase("Start at 0. For every card that you see, the dealer's too, add its <b>tag</b>:")
    how = [
        Phrase(
            "The sum is the <b>running count</b>. Keep it in your head from round to round. "
            "A 5, a K and a 3 make +1, and another 4 makes +2."
        ),
        Several(
            "I deal {n} rounds, and check your count after every few. "
            "At the end I show you how to turn it into the <b>true count</b>.",
            ROUNDS,
        ),
    ]
    small_print = Several(
        "This is your own shoe of {n} decks, with no clock and no chips. "
        "It tells nothing of any table's shoe.",
        DECKS,
    )
    blocks: list[Block] = [Text(locale.lines(part)) for part in (why, [tags, *tag_words()], how)]
    start = _button(START, last, Phrase("Deal the first round"), locale)
    return Message(
        [*blocks, Note(locale.lines([small_print]))], locale.text(_TITLE), controls=[[start]]
    )


def way_back(drill: CountDrill, locale: Locale) -> Message:
    """Return the choice between going on with an unfinished drill and dealing another."""
    lines = [Phrase("You got to round {number} of {rounds}.", number=drill.shown, rounds=ROUNDS)]
    if drill.checked:
        lines.append(
            Phrase(
                "You go on from the last check, after round {number}, when the count was "
                "<b>{count}</b>.",
                number=drill.checked,
                count=signed(drill.count_after(drill.checked)),
            )
        )
    else:
        lines.append(Phrase("You go on from the first round, with a count of <b>0</b>."))
    again = Button(f"{START}:{drill.step_id}", locale.text("Start again"), key="r")
    return Message(
        [Text(locale.lines(lines)), _reminder(locale)],
        locale.text(_TITLE),
        controls=[[_go_on(drill, locale), again]],
    )


def step_message(drill: CountDrill, locale: Locale) -> Message:
    """Return what an unfinished drill shows now."""
    if drill.stage is DrillStage.SLIP:
        return _review(drill, locale)
    if drill.stage is DrillStage.TRUE_COUNT:
        return _true_count_question(drill, locale)
    return _round(drill, locale)


def summary(drill: CountDrill, locale: Locale, *, has_title: bool) -> Message:
    """Return how a finished drill went. `has_title` is true if a clean shoe would earn nothing."""
    score = _score(drill)
    if not (has_title or drill.is_clean):
        score.append(
            Phrase(
                "Get every count of a shoe right, the true count too, to earn <b>{title}</b>.",
                title=EARNED[EarnedTitle.CLEAN_COUNT].name,
            )
        )
    moves = replace(command_button(("practice",), locale), label=locale.text("Practise moves"))
    return Message(
        [Text(locale.lines(part)) for part in (_true_count_verdict(drill), score)],
        locale.text("Hi-Lo · the shoe is counted"),
        controls=[[_button(START, drill, Phrase("Another shoe"), locale), moves]],
        tone="won" if drill.is_clean else "plain",
    )


def _round(drill: CountDrill, locale: Locale) -> Message:
    blocks: list[Block] = [Rows(list(_hand_rows(drill.rounds[drill.shown - 1], locale)))]
    if drill.shown == drill.checked + 1:
        blocks.insert(0, Text(locale.lines([_count_so_far(drill)])))
    controls: _Controls
    if drill.stage is DrillStage.CHECK:
        question = Phrase("<b>What is the running count, including this round?</b>")
        lost = Phrase(
            "Lost it? {command} takes you back to the last check.", command=Usage("practice count")
        )
        blocks += [Text(locale.lines([question])), _reminder(locale, lost)]
        controls = _keypad(drill, locale)
    else:
        blocks.append(_reminder(locale))
        controls = [[_button(NEXT, drill, Phrase("Next round"), locale)]]
    title = locale.text("Hi-Lo · round {number} of {rounds}", number=drill.shown, rounds=ROUNDS)
    return Message(blocks, title, controls=controls, tone="playing")


def _hand_rows(round_: DrillRound, locale: Locale) -> Iterator[list[Line]]:
    game = GAMES["classic"]
    dealer, *hands = map(Hand, round_)
    yield dealer_row(dealer, game, locale, has_hole=False)
    for seat, hand in enumerate(hands, start=1):
        total = Bold(locale.text([total_words(hand, game)]))
        yield [locale.line("Seat {seat}", seat=seat), [Cards(hand.cards)], [total]]


def _count_so_far(drill: CountDrill) -> Phrase:
    if not drill.checks:
        return Phrase("Start at <b>0</b>, and count each card. The hands' totals do not matter.")
    check = drill.checks[-1]
    if check.is_right:
        return Phrase("Right! Go on from <b>{count}</b>.", count=signed(check.count))
    return Phrase("Go on from <b>{count}</b>.", count=signed(check.count))


def _review(drill: CountDrill, locale: Locale) -> Message:
    """Return the rounds that led to a slip, with the sum of each."""
    slip = drill.checks[-1]
    verdict = Phrase(
        "You said {answer}, but the running count is <b>{count}</b>.",
        answer=signed(slip.answer),
        count=signed(slip.count),
    )
    key = Note(locale.lines([Phrase("Each round's cards are sorted by tag, and added up.")]))
    return Message(
        [Text(locale.lines([verdict, *cause_words(slip)])), *_recount(slip, locale), key],
        locale.text("Hi-Lo · a recount"),
        controls=[[_go_on(drill, locale)]],
        tone="lost",
    )


def _recount(slip: Check, locale: Locale) -> Iterator[Text]:
    """Yield a block for each round, with a line for each tag: its cards and their sum."""
    count = slip.count_before
    for number, round_ in slip.rounds.items():
        cards = cards_of(round_)
        before, count = count, count + running_count(cards)
        lines = [
            sum_words(tag * len(tagged), Cards(tagged))
            for tag in RANKS_BY_TAG
            if (tagged := [card for card in cards if TAGS[card.rank] == tag])
        ]
        heading = locale.text(
            "Round {number}: from {before} to {after}",
            number=number,
            before=signed(before),
            after=signed(count),
        )
        yield Text(locale.lines(lines), heading)


def _true_count_question(drill: CountDrill, locale: Locale) -> Message:
    # Under a question that is asked again, the praise would seem to be for the refused answer.
    praise = [Phrase("Right!")] if drill.checks[-1].is_right and not drill.is_question_shown else []
    how = Phrase(
        "A count means more when fewer cards are left. "
        "So counters bet by the <b>true count</b>: the running count divided by the decks left."
    )
    rounding = Phrase("Drop any fraction. Rounding down or to the nearest number is right too.")
    question = Several(
        "The running count is <b>{count}</b>, and about <b>{n} decks</b> are left. "
        "<b>What is the true count?</b>",
        drill.decks_left,
        count=signed(drill.count_after(ROUNDS)),
    )
    return Message(
        [
            *(Text(locale.lines(part)) for part in (praise, [how], [question]) if part),
            Note(locale.lines([rounding])),
        ],
        locale.text("Hi-Lo · the true count"),
        controls=_keypad(drill, locale),
        tone="playing",
    )


def _true_count_verdict(drill: CountDrill) -> Iterator[Phrase]:
    answer, whole = signed(drill.answers[-1]), math.trunc(drill.true_count)
    if drill.is_true_count_right:
        yield Phrase("Right! The true count is <b>{count}</b>.", count=answer)
    else:
        yield Phrase(
            "You said {answer}, but the true count is <b>{count}</b>.",
            answer=answer,
            count=signed(whole),
        )
    yield Phrase(
        "{count} divided by {decks} is {quotient}.",
        count=signed(drill.count_after(ROUNDS)),
        decks=drill.decks_left,
        quotient=Signed(drill.true_count, 0 if drill.true_count == whole else 1),
    )
    if whole > 0:
        yield Phrase("The rest of this shoe is rich in tens and aces, so a counter would bet more.")
    else:
        yield Phrase(
            "The rest of this shoe is poor in tens and aces, so a counter would bet little."
        )


def _score(drill: CountDrill) -> list[Phrase]:
    if drill.is_clean:
        return [Phrase("<b>You counted the whole shoe without a slip.</b>")]
    checks = drill.checks
    slips = [
        Phrase(
            "Rounds {first} to {last}: you said {answer}, and the count was {count}.",
            first=min(check.rounds),
            last=max(check.rounds),
            answer=signed(check.answer),
            count=signed(check.count),
        )
        for check in checks
        if not check.is_right
    ]
    right = len(checks) - len(slips)
    score = Phrase("Running counts right: <b>{right} of {all}</b>.", right=right, all=len(checks))
    return [score, *slips]


def _reminder(locale: Locale, *more: Phrase) -> Note:
    """Return the tags as small print, with any further lines."""
    return Note(locale.lines([*tag_words(), *more]))


def _keypad(drill: CountDrill, locale: Locale) -> _Controls:
    """Return a button for each count. Every question has the same, so they give nothing away."""
    buttons = [
        Button(f"{ANSWER}:{drill.step_id}:{count}", locale.text([signed(count)]), key=str(count))
        for count in ANSWERS
    ]
    return in_fives(buttons)


def _go_on(drill: CountDrill, locale: Locale) -> Button:
    return _button(GO_ON, drill, Phrase("Go on"), locale)


def _button(control: str, drill: CountDrill | None, label: Phrase, locale: Locale) -> Button:
    """Return the button that leads on. Its key is always the same."""
    return Button(f"{control}:{drill.step_id if drill else ''}", locale.text(label), "primary", "n")
