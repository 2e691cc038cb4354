"""Forms, in a shape that every chat can show. Each field comes back as one string."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from core.chat.message import Choice


@dataclass(slots=True)
class Upload:
    """A field for one file. Comes back empty, or as a reference for `Interaction.read_file`."""

    name: str
    label: str
    hint: str = ""


@dataclass(slots=True)
class TextField:
    name: str
    label: str
    hint: str = ""
    value: str = ""
    required: bool = True
    multiline: bool = False
    or_upload: Upload | None = None
    """A chat that can take a file in a form offers this too, and then requires neither field.
    Any other chat ignores it."""


@dataclass(slots=True)
class ChoiceField:
    """Comes back as the chosen values, joined by commas."""

    name: str
    label: str
    hint: str
    choices: Sequence[Choice]
    chosen: Sequence[str]
    multiple: bool = False
    """Any number may be chosen, or none."""


@dataclass(slots=True)
class MentionField:
    """Any number of people, roles or channels. Comes back as `Interaction.mentions` reads it."""

    name: str
    label: str
    hint: str
    kind: Literal["person", "role", "channel"]
    chosen: Sequence[str]


Field = TextField | ChoiceField | MentionField


@dataclass(slots=True)
class Form:
    """Within both platforms' limits: a title of 24, five fields, labels of 45, hints of 100."""

    id: str
    title: str
    fields: Sequence[Field]
    submit: str = "Save"
