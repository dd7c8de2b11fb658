import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courriel.errors import TemplateError
from courriel.settings import Settings
from courriel.utf8 import decode, encode_like
from courriel_studio.editor.merging import merged, merged_file
from courriel_studio.editor.variables import with_member
from courriel_studio.workspace.drafts import Draft
from courriel_studio.workspace.saving import MAX_EDITED_BYTES, ConflictError, load, save, save_all
from tests.support.projects import write_file


@pytest.mark.parametrize("bom", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_a_save_keeps_the_files_bom_and_line_ends(bom, end):
    path = write_file("body.txt", bom + b"one" + end + b"two" + end)
    stored = load(path)
    assert stored.text == "one\ntwo\n"
    save(path, "one\nZoé\n", stored.version)
    assert path.read_bytes() == bom + b"one" + end + "Zoé".encode() + end


@given(st.lists(st.sampled_from(["a", "é", "\n", "\r\n", "\r"])).map("".join), st.booleans())
def test_text_that_is_unchanged_is_encoded_to_the_same_bytes(text, has_bom):
    data = text.encode("utf-8-sig" if has_bom else "utf-8")
    assert encode_like(data, decode(data, Path("body.txt"))) == data


def test_a_conflict_in_one_file_saves_none():
    first, second = write_file("a.txt", "a"), write_file("b.txt", "b")
    drafts = {path: Draft(b"mine", load(path).version) for path in (first, second)}
    write_file(second, "theirs")
    with pytest.raises(ConflictError):
        save_all(drafts)
    assert (first.read_text(), second.read_text()) == ("a", "theirs")


@pytest.mark.parametrize(
    ("mine", "theirs", "both"),
    [
        ("Xbcd", "abcdY", "XbcdY"),
        ("Xbcd", "Xbd", "Xbd"),
        ("aXcd", "aYcd", None),
        ("aXbcd", "aYbcd", None),
    ],
)
def test_changes_are_merged_only_where_they_do_not_meet(mine, theirs, both):
    assert merged(list("abcd"), list(mine), list(theirs)) == (both and "\n".join(both))


def catalog(entries):
    pairs = (each.split("=") for each in entries.split())
    return "\n".join(f'msgid "{source}"\nmsgstr "{text}"\n' for source, text in pairs)


@pytest.mark.parametrize(
    ("mine", "theirs", "both"),
    [
        ("a=1 b=2", "a=1 c=3", "a=1 c=3 b=2"),
        ("a=1 b=2", "a=1 b= c=3", "a=1 b=2 c=3"),
        ("z=1", "a=1 c=3", "c=3 z=1"),
        ("z=1", "a=9", "a=9 z=1"),
        ("a=1 b=2", "a=1 b=3", None),
    ],
)
def test_a_catalog_keeps_both_peoples_translations(mine, theirs, both):
    settings = Settings(locales=Path("locales").resolve())
    path = write_file(settings.locales / "fr/LC_MESSAGES/messages.po", catalog(theirs))
    text = merged_file(settings, path, *map(catalog, ("a=1", mine, theirs)))
    assert (text and text.lstrip()) == (both and catalog(both))


HEADER = 'msgid ""\nmsgstr "Language: fr"\n\n'


@pytest.mark.parametrize(("added", "kept"), [(HEADER, HEADER), ("#: moved.py:9\n", "")])
def test_my_new_header_or_location_does_not_clash_with_their_translation(added, kept):
    settings = Settings(locales=Path("locales").resolve())
    base, theirs = catalog("a=1"), catalog("a=2")
    path = write_file(settings.locales / "fr/LC_MESSAGES/messages.po", theirs)
    assert merged_file(settings, path, base, added + base, theirs) == kept + theirs


def test_of_many_saves_from_one_version_exactly_one_wins():
    path = write_file("body.txt", "start")
    version = load(path).version

    def attempt(number):
        try:
            return save(path, f"text {number}", version).text
        except ConflictError:
            return None

    with ThreadPoolExecutor(8) as pool:
        assert [text for text in pool.map(attempt, range(8)) if text] == [path.read_text()]


@pytest.mark.parametrize(
    "content", ["Zoé".encode("latin-1"), b"x" * (MAX_EDITED_BYTES + 1)], ids=len
)
def test_a_file_that_the_editor_cannot_hold_is_never_overwritten(content):
    path = write_file("body.txt", content)
    with pytest.raises(TemplateError, match=r"not UTF-8|up to 2 MB"):
        save(path, "new", "absent")
    assert path.read_bytes() == content


texts = st.text('aé😀 \t\n"\\{},:', max_size=6)
values = st.recursive(
    st.none() | st.integers() | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=5,
)


@given(st.dictionaries(texts, values, max_size=3), st.sampled_from([None, 2, "\t"]), values)
def test_a_member_is_added_to_any_sample(sample, indent, value):
    text = with_member(json.dumps(sample, indent=indent, ensure_ascii=False), "added", value)
    assert json.loads(text) == {**sample, "added": value}


def test_adding_a_member_leaves_the_rest_as_typed():
    before = '{\n    "price": 12.50, "tags": [1,2]\n}\n'
    assert with_member(before, "a", 1) == '{\n    "price": 12.50, "tags": [1,2],\n    "a": 1\n}\n'
