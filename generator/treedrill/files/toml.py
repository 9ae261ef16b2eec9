"""Reading a TOML file that a person typed, with errors that say what to change."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from treedrill.errors import InputError

MAX_CHARACTERS = 2_000_000
# What word processors and web pages put in place of quotes, spaces and hyphens.
_LOOKALIKE = "[\u00a0\u00ab\u00bb\u2000-\u201f\u202f\u2212\u3000\ufeff\uff01-\uff5e]"
_QUOTED = r"""\"[^"]*"|'[^']*'|#.*"""
_ADVICE = {
    r"^\s*```": "Remove the line of backticks.",
    r"=\s*(True|TRUE|False|FALSE|[Yy]es|[Nn]o)\b": "Write true or false, in lower case.",
    r"=\s*\d+,\d": "Write a decimal with a point.",
    r'=\s*"[^"]*\\': "Put text that has a backslash in single quotes.",
    r"'[^']*\w'\w": "Put text that has an apostrophe between ''' and '''.",
    r"=\s*(?!true\b|false\b)[^\W\d]": 'Put text in quotes, "like this".',
    r"^\s*[\w-]+\s*:": "Write key = value.",
}


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARACTERS + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except UnicodeError as error:
        raise InputError(f"{path}: a TOML file must be UTF-8. Save it as UTF-8.") from error
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{path}: a TOML file may have at most {MAX_CHARACTERS:,} characters.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1 if place else -1]
        raise InputError(f"{path}: not valid TOML: {error}. {_advice(line)}".strip()) from error


def _advice(line: str) -> str:
    if "\0" in line:
        return "The file may be UTF-16. Save it as UTF-8."
    if found := re.search(_LOOKALIKE, re.sub(_QUOTED, "", line)):
        name = unicodedata.name(found[0]).lower()
        return f"That line has a {name} (U+{ord(found[0]):04X}). Type it again as plain text."
    return next((advice for form, advice in _ADVICE.items() if re.search(form, line[:200])), "")
