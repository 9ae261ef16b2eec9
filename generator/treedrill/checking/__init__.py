"""`treedrill check`: draws many problems of a type, and measures whether they are fit to print."""
