"""One module for each problem type. `docs/own-types.md` describes what a module holds."""
