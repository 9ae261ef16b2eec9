"""Arithmetic as people type it: read, worked out exactly, and never run as code."""
