"""Each language has every text, with its placeholders, and within the platforms' limits."""

import re
from collections import Counter
from gettext import c2py
from io import BytesIO

import pytest
from babel.messages import Catalog
from babel.messages.pofile import read_po

from adapters.discord.commands import declare
from adapters.discord.connection import DiscordConnection
from adapters.discord.markup import TEXT_FACES
from adapters.discord.rendering import render
from bot.translations import TEMPLATE
from core.chat.commands import COMMANDS
from core.chat.rules.editor import forms
from core.chat.rules.fields import RULES, SETTINGS
from core.chat.text.facts import chips
from core.chat.text.languages import LOCALES
from core.chat.text.terms import label_of
from core.chat.views.buttons import MOVE_NAMES
from core.chat.views.tournament import ping_message
from core.game.games import GAMES
from core.game.rules import Rules
from core.house.model.config import ServerSettings
from core.house.model.place import Place, Server
from core.house.model.tournament import Tournament, TournamentTerms
from tests.fakes.discord.limits import check_commands

TRANSLATED = [locale for locale in LOCALES.values() if locale.catalogue]
each_language = pytest.mark.parametrize("locale", TRANSLATED, ids=lambda locale: locale.code)


def marks(text):
    """Its markup, and whatever is half of some."""
    return Counter(re.findall(r"\{\w+\}|</?b>|[{}<]", text))


def in_bold(text):
    return set(re.findall(r"\{\w+\}", " ".join(re.findall("<b>(.*?)</b>", text))))


def faults(own, template):
    wanted = {(each.context, each.id) for each in template}
    found = {(each.context, each.id) for each in own}
    yield from (("missing", text) for _, text in wanted - found)
    yield from (("stale", text) for _, text in found - wanted)
    for message in filter(lambda each: each.id, own):
        english, texts = message.id, [message.string]
        if message.pluralizable:
            english, texts = message.id[-1], message.string
        if message.fuzzy:
            yield "stale", english
        for text in texts:
            if not text.strip():
                yield "missing", english
            # Bold can hold no mention or command, so it takes no placeholder that English's lacks.
            elif marks(text) != marks(english) or in_bold(text) - in_bold(english):
                yield "changed", english


@pytest.fixture(scope="module")
def template():
    return read_po(BytesIO(TEMPLATE.read_bytes()))


def test_the_languages_that_were_promised_are_there():
    assert LOCALES.keys() >= {"en", "es", "pt-BR", "fr", "de", "ru"}


@each_language
def test_a_catalogue_is_whole_and_up_to_date(locale, template):
    own = read_po(BytesIO(locale.catalogue.read_bytes()), abort_invalid=True)
    cldr = Catalog(locale=locale.conventions)
    assert own.num_plurals == cldr.num_plurals
    ours, standard = c2py(own.plural_expr), c2py(cldr.plural_expr)
    assert [n for n in (*range(1, 200), 10**6) if ours(n) != standard(n)] == []
    assert list(faults(own, template)) == []


def test_zero_takes_the_form_that_people_write():
    """CLDR gives Portuguese the singular, which Brazilians do not use."""
    codes = "en", "de", "es", "fr", "pt-BR", "ru"
    written = [LOCALES[code].text(chips(0)) for code in codes]
    assert written == ["0 chips", "0 Chips", "0 fichas", "0 jeton", "0 fichas", "0 фишек"]


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        ("", "missing"),
        ('msgid "{a} won <b>{b}</b>"\nmsgstr ""', "missing"),
        ('#, fuzzy\nmsgid "{a} won <b>{b}</b>"\nmsgstr "{a}: <b>{b}</b>"', "stale"),
        ('msgid "{a} wins <b>{b}</b>"\nmsgstr "{a}: <b>{b}</b>"', "stale"),
        ('msgid "{a} won <b>{b}</b>"\nmsgstr "{wer}: <b>{b}</b>"', "changed"),
        ('msgid "{a} won <b>{b}</b>"\nmsgstr "{a}: <b>{b}"', "changed"),
        ('msgid "{a} won <b>{b}</b>"\nmsgstr "<b>{a}: {b}</b>"', "changed"),
    ],
)
def test_a_fault_in_a_catalogue_is_found(entry, fault):
    template = Catalog()
    template.add("{a} won <b>{b}</b>")
    assert fault in dict(faults(read_po(BytesIO(entry.encode())), template))


def test_discord_takes_the_commands_uncut_in_every_language():
    declared = declare(COMMANDS)
    check_commands(declared)
    assert "…" not in repr(declared)
    assert declared[0]["description_localizations"].keys() >= {"es-ES", "pt-BR", "fr", "de", "ru"}


@each_language
def test_no_two_choices_read_alike(locale):
    for option in (option for command in COMMANDS for option in command.options):
        names = {locale.translations.pgettext("choice", each) for each in option.choices}
        assert len(names) == len(option.choices), option.name
    for game in GAMES:
        moves = set(MOVE_NAMES.values())
        assert len({locale.text(label_of(move, Rules(game=game))) for move in moves}) == len(moves)


@each_language
def test_every_rule_and_setting_fits_its_form_and_its_suggestion(locale):
    for knobs, values in (RULES, Rules()), (SETTINGS, ServerSettings()):
        for name, value in values:
            field = knobs[name].field(value, locale)
            assert len(field.label) <= 45, field.label
            assert len(field.hint) <= 100, field.hint
    for option in (option for command in COMMANDS for option in command.options):
        offered = option.suggest({}, locale.code) if option.suggest else ()
        assert [choice.label for choice in offered if len(choice.label) > 100] == []
    for game in GAMES:
        for title, _ in forms(Rules(game=game)).values():
            assert len(locale.text(title)) <= 24, locale.text(title)


@each_language
def test_the_fullest_ping_fits_a_post_on_discord(locale):
    people = [str(10**18 + number) for number in range(DiscordConnection.most_pinged)]
    place, terms = Place(Server("discord", "1"), "2"), TournamentTerms(10, 0, 0)
    tournament = Tournament("id", place, terms, Rules(), 2e9, 0, "qualifier")
    (post,) = render(ping_message(tournament, people, locale), TEXT_FACES, 1)
    assert post["content"].endswith(
        locale.text(
            "The qualifier is on. It closes {when}.",
            when=locale.text("on {date}", date="<t:2000000000:f>"),
        )
    )
