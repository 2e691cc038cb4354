"""The languages that Upcard speaks: English, and one for each file in `translations/`.

Catalogues are compiled in memory. So the file that people edit is all there is to ship, and no
compiled copy can be out of date.
"""

from pathlib import Path

from babel import Locale as Conventions

from core.chat.text.locale import ENGLISH, Locale

TRANSLATIONS = Path(__file__).with_name("translations")
LOCALES = {
    ENGLISH.code: ENGLISH,
    **{
        file.stem: Locale(file.stem, file.stem.replace("-", "_"), file)
        for file in sorted(TRANSLATIONS.glob("*.po"))
    },
}
"""Every supported locale, keyed by the language code that a `Message` carries."""


def locale_for(code: str) -> Locale:
    """Return the locale for a platform's code: exact, else of the same language, else English.

    The code is not parsed with Babel, which would refuse some, such as es-LA.
    """
    if code in LOCALES or not code:
        return LOCALES.get(code, ENGLISH)
    alike = (each for each in LOCALES.values() if language_part(each.code) == language_part(code))
    return next(alike, ENGLISH)


def compile_catalogues() -> None:
    """Compile every translation up front. Each takes 0.1 s, which would otherwise delay a click."""
    for locale in LOCALES.values():
        _ = locale.translations


def language_part(code: str) -> str:
    return code.replace("_", "-").partition("-")[0].casefold()


def name_in(reader: Locale, locale: Locale) -> str:
    """Return the name of `locale`'s language in `reader`'s language: "Deutsch" or "German"."""
    name = Conventions.parse(reader.conventions).languages[language_part(locale.conventions)]
    return str(name).capitalize()
