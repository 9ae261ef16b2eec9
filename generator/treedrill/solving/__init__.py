"""The worked solution for a table of the user's own."""
