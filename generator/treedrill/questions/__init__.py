"""An instructor's own questions. They are data, and are dealt as the cases of one type, `own`."""
