"""Why a role may not be listed, or could not be given."""

from core.chat.text.catalogue import Phrase
from core.house.model.roles import RoleProblem


def role_problem_words(problem: RoleProblem, role: str) -> Phrase:
    return Phrase("That role no longer exists.")
