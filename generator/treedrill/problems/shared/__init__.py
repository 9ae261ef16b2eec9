"""Steps that several problem types share."""
