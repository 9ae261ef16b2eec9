"""Runs under Pyodide while the site is built, so that no phone has to compile what it imports.

The paths are those that the worker uses, since a compiled template is kept under its path.
"""

import json
import py_compile
import sys
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

SITE = Path("/site")
UNCHECKED = py_compile.PycInvalidationMode.UNCHECKED_HASH
WITHOUT_DOCSTRINGS = 2


def compile_in_place(folder: Path, modules: Iterable[str], optimize: int) -> None:
    """Puts each of these modules' bytecode in the place of its source."""
    for name in modules:
        stem = folder / name.replace(".", "/")
        for path in (stem / "__init__.py", stem.with_suffix(".py")):
            if path.is_file():
                compiled = str(path.with_suffix(".pyc"))
                py_compile.compile(
                    str(path), compiled, optimize=optimize, invalidation_mode=UNCHECKED
                )
                path.unlink()


def main() -> None:
    used = json.loads((SITE / "used.json").read_text("utf-8"))
    compile_in_place(SITE / "libraries", used, WITHOUT_DOCSTRINGS)
    compile_in_place(SITE / "home", used, 0)
    sys.path[:0] = [str(SITE / "home"), str(SITE / "libraries")]
    import_module("treedrill.practice.engine")
    jinja = import_module("treedrill.wording.environment").environment()
    templates = SITE / "home/treedrill/templates"
    # The package keeps compiled templates when Python may keep compiled modules.
    sys.dont_write_bytecode = False
    for folder in ("problems", "practice", "pages"):
        for path in (templates / folder).rglob("*.html"):
            jinja.get_template(str(path.relative_to(templates)))
    sys.dont_write_bytecode = True
    # Pyodide's own modules read their docstrings.
    compile_in_place(SITE / "standard", [name for name in sys.modules if "pyodide" in name], 0)
    compile_in_place(SITE / "standard", list(sys.modules), WITHOUT_DOCSTRINGS)


main()
