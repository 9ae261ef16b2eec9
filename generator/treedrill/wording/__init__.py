"""Turns solved problems into pieces of the document tree, through the templates."""
