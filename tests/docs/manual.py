"""Follows a page of the docs as a reader would."""

import re
import shlex
from pathlib import Path

from treedrill import use_banks

ROOT = Path(__file__).parents[2]
# A block that follows "… `name`:" is that file's content.
_BLOCK = re.compile(r"(?:`([\w./-]+)`:\n\n)?^```(\w+)\n(.*?)^```$", re.M | re.S)


def text(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def blocks(page):
    """Each block's file name (or none), language and content."""
    return _BLOCK.findall(text(page))


def save(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(content, encoding="utf-8")


def follow(page, run, adapt=lambda name, content: content):
    """Write the page's files and run its commands, in order. Yields each command once it ran."""
    for name, language, content in blocks(page):
        if name:
            save(name, adapt(name, content))
        elif language == "sh":
            for line in content.splitlines():
                program, *words = shlex.split(line, comments=True)
                assert program == "treedrill"
                run(*words, *["--jobs", 1] * (words[0] in ("quiz", "key", "grade", "check")))
                use_banks([])  # Each command has its own process, and reads its banks afresh.
                yield line
