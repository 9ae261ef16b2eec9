"""Where types, templates and data are found, and what they offer."""
