"""Where the bundled templates and problem bank are."""

from pathlib import Path


def bundled(name: str) -> Path:
    """A data folder: inside the package in a wheel, at the repository's root in a checkout."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parents[1] / name


TEMPLATES = bundled("templates")
PROBLEM_BANK = bundled("problem_bank")
