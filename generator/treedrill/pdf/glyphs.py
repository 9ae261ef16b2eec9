"""The error for a character that no font on the machine has."""

import unicodedata

from treedrill.errors import InputError


def missing_glyph(place: str, characters: str) -> InputError:
    named = ", ".join(
        f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
        for character in dict.fromkeys(characters)
    )
    return InputError(
        f"{place}: no font on this machine can print '{characters}' ({named}). "
        "Install a font for that script, such as one of the Noto fonts, or change the text."
    )
