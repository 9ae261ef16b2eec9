"""Moved to `treedrill.writers`; this goes once its last importer has followed."""

from treedrill.writers import document as document
