import re

from tests.support.projects import REPOSITORY


def test_no_pattern_repeats_a_group_possessively():
    """Before Python 3.11.5, and so on Debian 12, such a group matches too much. Use `(?>...)`."""
    sources = [
        path for top in ("engine", "worker", "studio") for path in (REPOSITORY / top).rglob("*.py")
    ]
    assert len(sources) > 100
    assert [path for path in sources if re.search(r"(?<!\\)\)[*+?]\+", path.read_text())] == []
