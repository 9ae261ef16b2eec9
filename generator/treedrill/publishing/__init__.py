"""Writes a quiz folder: the record, the key, and the papers and solutions."""
