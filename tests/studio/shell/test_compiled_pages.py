import pytest
from jinja2 import DictLoader, Environment

from courriel_studio.shell.compiled_pages import CompiledPages


@pytest.fixture
def show(tmp_path, monkeypatch):
    """Renders a page as a new run of the studio would."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def run(page, setup="", **options):
        (tmp_path / "setup.py").write_text(setup)
        cache = CompiledPages(tmp_path / "setup.py")
        pages = Environment(loader=DictLoader({"page": page}), bytecode_cache=cache, **options)
        return pages.get_template("page").render(value="<")

    return run


def test_page_is_compiled_again_only_if_it_or_the_setup_changed(show):
    assert show("{{ value }}") == "<"
    assert show("{{ value }}", autoescape=True) == "<"
    assert show("{{ value }}", "autoescape=True", autoescape=True) == "&lt;"
    assert show("{{ value }}!", "autoescape=True", autoescape=True) == "&lt;!"


def test_damaged_cache_is_passed_over(show, tmp_path):
    show("{{ value }}")
    [kept] = (tmp_path / "cache/courriel/pages").iterdir()
    kept.write_bytes(kept.read_bytes()[:25])
    assert show("{{ value }}") == "<"


def test_cache_that_cannot_be_written_is_passed_over(show, tmp_path):
    (tmp_path / "cache").write_text("a file, where a folder should be")
    assert show("{{ value }}") == "<"


def test_no_cache_is_kept_in_the_project(show, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", "cache")
    assert show("{{ value }}") == "<"
    assert not (tmp_path / "cache").exists()
