"""Forms, in a platform-neutral shape that each adapter renders. Each field submits one string."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from core.chat.message import Choice


@dataclass(slots=True)
class Upload:
    """A file upload field. It submits "" or a reference for `Interaction.read_file`."""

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
    """An upload field to offer as an alternative to typing, which makes both fields optional.

    A platform whose forms cannot take a file ignores it.
    """


@dataclass(slots=True)
class ChoiceField:
    """A field for picking from a list. It submits the chosen values, joined by commas."""

    name: str
    label: str
    hint: str
    choices: Sequence[Choice]
    chosen: Sequence[str]
    multiple: bool = False
    """True if any number of choices may be picked, including none."""


@dataclass(slots=True)
class MentionField:
    """A field for picking people, roles or channels. It submits text for `Interaction.mentions`."""

    name: str
    label: str
    hint: str
    kind: Literal["person", "role", "channel"]
    chosen: Sequence[str]
    multiple: bool = True
    """False if at most one may be picked."""


Field = TextField | ChoiceField | MentionField


@dataclass(slots=True)
class Form:
    """A dialog of fields for a person to fill in.

    To fit Discord and Slack, it has at most five fields, and at most 24 characters in the title, 45
    in a label and 100 in a hint.
    """

    id: str
    title: str
    fields: Sequence[Field]
    submit: str = "Save"
