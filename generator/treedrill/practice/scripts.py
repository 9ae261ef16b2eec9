"""Joins a script's modules into one, since a single file cannot import them."""

import posixpath
import re

from treedrill.wording.environment import source

_IMPORT = re.compile(r'^import (?:\{[^}]*\} from )?"(\.[^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def joined(entry: str) -> str:
    """A script under `templates/`, after all that it imports.

    The modules come to share one scope, so no two may declare the same name.
    """
    seen: set[str] = set()

    def with_imports(name: str) -> str:
        if name in seen:
            return ""
        seen.add(name)
        text, folder = source(name), posixpath.dirname(name)
        needed = (posixpath.normpath(f"{folder}/{path}") for path in _IMPORT.findall(text))
        return "".join(map(with_imports, needed)) + _EXPORT.sub("", _IMPORT.sub("", text)) + "\n"

    return f'"use strict";\n{with_imports(entry)}'
