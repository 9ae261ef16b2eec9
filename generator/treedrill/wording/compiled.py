"""Keeps the bundled templates' compiled code beside them, as Python does for its modules."""

import sys
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket, FileSystemBytecodeCache

from treedrill.bank.bundled import TEMPLATES


class Compiled(FileSystemBytecodeCache):
    """Jinja checks a template's source. `compiler` is the module that says how it is compiled."""

    def __init__(self, compiler: Path) -> None:
        edition = sha256(jinja2.__version__.encode() + compiler.read_bytes()).hexdigest()[:8]
        super().__init__(str(TEMPLATES / "__pycache__"), f"%s.{edition}.jinja")

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        """None for a bank's template, of which nothing is kept here."""
        bundled = filename and Path(filename).is_relative_to(TEMPLATES)
        return super().get_cache_key(name, filename) if bundled else ""

    def dump_bytecode(self, bucket: Bucket) -> None:
        if bucket.key and not sys.dont_write_bytecode:
            # An installation may be read-only.
            with suppress(OSError):
                Path(self.directory).mkdir(exist_ok=True)
                super().dump_bytecode(bucket)
