"""A quiz, as its file or a command line gives it."""
