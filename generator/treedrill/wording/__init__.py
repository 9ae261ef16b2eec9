"""Turns solved problems into neutral HTML, through the templates."""
