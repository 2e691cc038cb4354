"""In a language with no Latin letter, any Latin word on screen has missed the catalogue.

The same sitting tells which phrases become labels, and so must be short in every language.
"""

import re
from dataclasses import fields, is_dataclass
from io import BytesIO
from string import ascii_letters

import pytest
from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from bot.translations import TEMPLATE
from core.chat.dispatch import rate_limit
from core.chat.form import Form
from core.chat.message import Code, Mention, Menu, Message, Usage
from core.chat.rules.fields import RULES, SETTINGS
from core.chat.text.languages import LOCALES
from core.chat.text.locale import Locale
from tests.catalogue.tour import tour
from tests.scenarios.conftest import chat, wait  # noqa: F401

REAL = list(LOCALES.values())
CYRILLIC = str.maketrans(ascii_letters, "".join(map(chr, range(0x430, 0x44A))) * 2)
SHOWN_FIELDS = {
    *("blocks", "lines", "rows", "text", "heading", "title", "summarize", "controls", "label"),
    *("placeholder", "choices", "attachment", "description", "fields", "hint", "submit"),
}
# Admins type these in English, in every language.
AS_TYPED = " ".join(
    [f"{knob.name} {' '.join(knob.examples)}" for knob in (*RULES.values(), *SETTINGS.values())]
    + ["pseudo channels managers true false English"]
)


def cyrillic(english):
    parts = re.split(r"(\{\w+\}|</?b>)", english)
    parts[::2] = [words.translate(CYRILLIC) for words in parts[::2]]
    return "".join(parts)


@pytest.fixture(scope="module")
def pseudo(tmp_path_factory):
    translated, file = Catalog(locale="en"), tmp_path_factory.mktemp("pseudo") / "pseudo.po"
    for message in list(read_po(BytesIO(TEMPLATE.read_bytes())))[1:]:
        string = tuple(map(cyrillic, message.id)) if message.pluralizable else cyrillic(message.id)
        translated.add(message.id, string, context=message.context)
    with file.open("wb") as opened:
        write_po(opened, translated)
    # Russian, so that what Babel writes by itself has no Latin letters either.
    return Locale("pseudo", "ru", file)


@pytest.fixture(autouse=True)
def _speak_pseudo(pseudo, monkeypatch):
    for code in LOCALES.keys() - {"en"}:  # Or the menu of languages would name them.
        monkeypatch.delitem(LOCALES, code)
    monkeypatch.setitem(LOCALES, pseudo.code, pseudo)
    monkeypatch.setattr(rate_limit, "BURST", 10_000)


@pytest.fixture
def made(monkeypatch):
    """Every message and form, as the chat makes it."""
    made = []
    for kind in (Message, Form):

        def note(self, *args, _init=kind.__init__, **options):
            _init(self, *args, **options)
            made.append(self)

        monkeypatch.setattr(kind, "__init__", note)
    return made


@pytest.fixture
def phrases(monkeypatch):
    """By each label or title, what it was worded from."""
    phrases, word = {}, Locale.text

    def note(locale, what, /, **facts):
        text = word(locale, what, **facts)
        if locale.code == "pseudo":
            phrases[text] = lambda other: word(other, what, **facts)
        return text

    monkeypatch.setattr(Locale, "text", note)
    return phrases


def limited(made):
    """Each text with the tighter of the two platforms' limits."""
    if isinstance(made, Form):
        yield from [(made.title, 24), (made.submit, 24)]
        yield from ((field.label, 45) for field in made.fields)
        yield from ((field.hint, 100) for field in made.fields)
        return
    yield made.title, 150
    for row in made.controls:
        if isinstance(row, Menu):
            yield row.placeholder, 150
        yield from ((each.label, 75) for each in (row.choices if isinstance(row, Menu) else row))


def assert_labels_fit(made, phrases, locale):
    def worded(text):
        return phrases[text](locale) if text in phrases else text

    for each in made:
        assert [worded(text) for text, most in limited(each) if len(worded(text)) > most] == []
        rows = [row for row in getattr(each, "controls", ()) if not isinstance(row, Menu)]
        labels = [worded(button.label) for row in rows for button in row]
        assert len(set(labels)) == len(labels), labels


def texts(part):
    if isinstance(part, str):
        yield part
    elif isinstance(part, list | tuple):
        for each in part:
            yield from texts(each)
    elif callable(part):
        yield from texts(part())
    elif is_dataclass(part) and not isinstance(part, Usage | Code | Mention):
        yield from texts([getattr(part, f.name) for f in fields(part) if f.name in SHOWN_FIELDS])


def latin_words(text):
    without_names = re.sub(r"“.*?”|\b[0-9a-f]{8,}\b|\S+\.(png|csv|toml|json)\b", "", text)
    return set(re.findall(r"[A-Za-z][a-z_]+", without_names))


async def test_every_word_comes_from_the_catalogue_and_fits(chat, cards, wait, made, phrases):  # noqa: F811
    await chat.type("you", "admin settings language pseudo")
    made.clear()
    on_screen = "\n".join([shown.text for shown in await tour(chat, cards, wait)])
    of_the_chat = "\n".join(texts(made))
    assert cyrillic("A cost is how much") in on_screen
    assert cyrillic("timed out") in on_screen
    assert latin_words(of_the_chat) - latin_words(AS_TYPED) == set()

    on_screen = re.sub(r"\d [A-Z][a-z]+ \d{4}|at \d\d:", "", on_screen)  # Discord's own times.
    names = {"blackjack", "admin", "you", "lobby", "yes", "no"}  # A form shows a value as typed.
    spans = re.findall(r"(?:Usage|Code)\(text='(.*?)'", repr(made))
    of_the_adapter = latin_words(on_screen) - latin_words(" ".join([of_the_chat, *spans]))
    assert of_the_adapter - names == set()

    for locale in REAL:
        assert_labels_fit(made, phrases, locale)
