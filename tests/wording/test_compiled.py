from jinja2 import Environment, FileSystemLoader

from treedrill.wording import compiled


def test_only_a_bundled_template_is_kept_and_an_edit_is_seen(tmp_path, monkeypatch):
    bundled, bank, compiler = tmp_path / "bundled", tmp_path / "bank", tmp_path / "compiler.py"
    monkeypatch.setattr(compiled, "TEMPLATES", bundled)
    monkeypatch.setattr("sys.dont_write_bytecode", False)
    compiler.write_text("")

    def printed(folder, source):
        folder.mkdir(exist_ok=True)
        (folder / "a.html").write_text(source)
        cache = compiled.Compiled(compiler)
        jinja = Environment(loader=FileSystemLoader(folder), bytecode_cache=cache)
        return jinja.get_template("a.html").render()

    assert [printed(bundled, "{{ 1 }}"), printed(bundled, "{{ 2 }}")] == ["1", "2"]
    assert printed(bank, "{{ 3 }}") == "3"
    assert len(list(tmp_path.rglob("*.jinja"))) == 1
