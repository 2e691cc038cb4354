"""Phrases that announce who won a season's or a tournament's titles."""

from core.chat.text.catalogue import Percent, Phrase, Signed
from core.chat.text.facts import chips, some_of
from core.chat.text.stored_words import named
from core.house.model.champions import Title


def title_words(title: Title, most_named: int) -> Phrase:
    people, score = some_of([named(each) for each in title.holders], most_named), title.score
    match title.kind:
        case "season":
            phrase = Phrase("Largest net winner: {people}, <b>{net}</b>", net=Signed(score))
        case "win":
            phrase = Phrase("Biggest win: {people}, <b>{net}</b>", net=Signed(score))
        case "accuracy":
            phrase = Phrase("Best accuracy: {people}, <b>{share}</b>", share=Percent(score, 1))
        case "tournament":
            phrase = Phrase(
                "Won by {people}, with a pool of <b>{chips}</b>", chips=chips(int(score))
            )
    return phrase.given(people=people)
