"""Practice sheets: one to print, and one to work on a screen."""
