import secrets

import pytest


@pytest.fixture(autouse=True)
def steady_default_seeds(monkeypatch):
    """The pages leave the seed to chance, as an instructor should."""
    monkeypatch.setattr(secrets, "token_hex", lambda size: "5e" * size)
    monkeypatch.setattr(secrets, "randbelow", lambda limit: 5)
