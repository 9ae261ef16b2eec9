import pytest

from treedrill.bank.search import use_banks


@pytest.fixture
def own_bank(tmp_path):
    def use(folder, text):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "course.toml").write_text(text, encoding="utf-8")
        use_banks([tmp_path])

    yield use
    use_banks([])
