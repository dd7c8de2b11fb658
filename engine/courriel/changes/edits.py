"""How two renders of a mail differ, as edits that a person can read."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import chain, zip_longest
from typing import Literal

from courriel.changes.reading import Reading, plain, read_html, read_tag, without_comments
from courriel.html import URL_IN_TEXT, attribute_text
from courriel.mail import Mail

Part = Literal["subject", "text", "links", "look"]
PARTS: tuple[Part, ...] = ("subject", "text", "links", "look")

ELEMENTS, MARKUP, IMAGE = "(elements)", "(markup)", "(image)"
"""Names for the edits of the look that concern no single attribute or CSS property."""

_BLOCK_END = "</div>"
_CONTEXT_WORDS = 6
_MAX_PAIRS = 4_000_000  # difflib is quadratic, so longer runs go item by item, or whole
_MAX_EQUAL_PAIRS = 40_000  # with many repeats it is cubic, unless it skips the commonest items
# Chinese, Japanese and Thai have no spaces, so each of their characters counts as a word.
_UNSPACED = "\u0e00-\u0e7f\u3000-\u9fff\uff00-\uffef"
_WORD = re.compile(rf"[ \n]*+(?:[{_UNSPACED}]|[^ \n{_UNSPACED}]+)|[ \n]+")
_ATTRIBUTE = re.compile(r'\s([\w:-]++)="([^"]*+)"')
_DECLARATION = re.compile(r"""(?:^|[;{])\s*+([\w-]++)\s*+:((?>(?:\([^()]*+\)|[^;{}])*))(?!\{)""")
_KEPT_SPACES = re.compile(r"<pre\b|white-space:\s*pre", re.IGNORECASE)


@dataclass(frozen=True)
class Edit:
    """Two edits are equal if they strike and add the same, whatever stands around them."""

    part: Part
    removed: str
    added: str
    name: str = ""
    """For the look: the attribute or CSS property, or else ELEMENTS, MARKUP or IMAGE."""
    before: str = field(default="", compare=False)
    after: str = field(default="", compare=False)

    @property
    def is_redrawn(self) -> bool:
        """Whether it is an image that has kept its name."""
        return self.name == IMAGE and self.removed == self.added


def mail_edits(old: Mail, new: Mail) -> tuple[Edit, ...]:
    """Empty if no reader could tell the two apart, as when only the HTML's indentation differs."""
    edits = [*_word_edits("subject", [old.subject], [new.subject])]
    images = list(_image_edits(old, new))
    if old.html != new.html:
        was, now = map(read_html, _unshared(*map(without_comments, (old.html, new.html))))
        edits += _word_edits("text", was.lines, now.lines)
        edits += _link_edits(was.links, now.links)
        edits += (each for each in _look_edits(was, now) if not (images and "cid:" in each.added))
        edits = edits or list(_quiet_edits(was, now, new.html))
    if old.text != new.text:
        edits += _word_edits("text", old.text.split("\n"), new.text.split("\n"))
        edits += _link_edits(URL_IN_TEXT.findall(old.text), URL_IN_TEXT.findall(new.text))
    return tuple(sorted(dict.fromkeys(edits + images), key=lambda edit: PARTS.index(edit.part)))


def differing(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int, int, int]]:
    """The runs that differ, each as its start and end in `old`, then in `new`."""
    if old == new:
        return
    most = min(len(old), len(new))
    head = next((i for i in range(most) if old[i] != new[i]), most)
    tail = next((i for i in range(most - head) if old[~i] != new[~i]), most - head)
    was, now = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(was) == len(now) and len(was) ** 2 > _MAX_PAIRS:
        yield from ((i, i + 1, i, i + 1) for i in range(most) if old[i] != new[i])
        return
    if not 1 < len(was) * len(now) <= _MAX_PAIRS:
        yield head, head + len(was), head, head + len(now)
        return
    repeats = sum(map(Counter(was).__getitem__, now))
    matcher = SequenceMatcher(None, was, now, autojunk=len(now) > 800 or repeats > _MAX_EQUAL_PAIRS)
    for kind, a, b, c, d in matcher.get_opcodes():
        if kind != "equal":
            yield head + a, head + b, head + c, head + d


def struck(old: str, new: str) -> Iterator[tuple[str, str, str]]:
    """The whole of a text, as runs: what stays, then what is removed, then what is added."""
    was, now = old.splitlines(keepends=True), new.splitlines(keepends=True)
    line = 0
    for a, b, c, d in differing(was, now):
        yield "".join(now[line:c]), "", ""
        old_words, words = _WORD.findall("".join(was[a:b])), _WORD.findall("".join(now[c:d]))
        line, word = d, 0
        for a, b, c, d in _phrases(old_words, words):
            kept, removed, added = (
                "".join(words[word:c]),
                "".join(old_words[a:b]),
                "".join(words[c:d]),
            )
            if removed[:1] == added[:1] == " ":
                kept, removed, added = f"{kept} ", removed[1:], added[1:]
            yield kept, removed, added
            word = d
        yield "".join(words[word:]), "", ""
    yield "".join(now[line:]), "", ""


def _unshared(old: str, new: str) -> tuple[str, str]:
    """Both documents without the blocks that they share, which are most of them."""
    was, now = old.split(_BLOCK_END), new.split(_BLOCK_END)
    if len(was) == len(now):
        runs = [(i, i + 1, i, i + 1) for i in range(len(was)) if was[i] != now[i]]
    else:
        runs = list(differing(was, now))
    return (
        "".join(block + _BLOCK_END for a, b, _, _ in runs for block in was[a:b]),
        "".join(block + _BLOCK_END for _, _, c, d in runs for block in now[c:d]),
    )


def _phrases(old: list[str], new: list[str]) -> list[tuple[int, int, int, int]]:
    runs: list[tuple[int, int, int, int]] = []
    for a, b, c, d in differing(old, new):
        if runs and a - runs[-1][1] <= 2:  # a word or two in common would only chop a phrase up
            a, _, c, _ = runs.pop()
        runs.append((a, b, c, d))
    return runs


def _word_edits(part: Part, old: list[str], new: list[str]) -> Iterator[Edit]:
    for a, b, c, d in differing(old, new):
        pairs = zip(old[a:b], new[c:d], strict=True) if b - a == d - c else None
        for was, now in pairs or [("\n".join(old[a:b]), "\n".join(new[c:d]))]:
            if was != now:
                yield from _reworded(part, was, now)
            elif not pairs:  # an empty line has come or gone
                yield Edit(part, "\n" * (b - a), "\n" * (d - c))


@lru_cache(maxsize=1024)
def _reworded(part: Part, was: str, now: str) -> list[Edit]:
    # With a space in front, a word is the same at the start of the line as inside it.
    old, new = (_WORD.findall(f" {text}") if text else [] for text in (was, now))
    edits = []
    for a, b, c, d in _phrases(old, new):
        removed, added = "".join(old[a:b]), "".join(new[c:d])
        gap = " " if (removed or added)[0] in " \n" else ""
        if removed.strip() != added.strip():
            removed, added = removed.strip(" \n"), added.strip(" \n")
        start, end = max(0, c - _CONTEXT_WORDS), d + _CONTEXT_WORDS
        before = ("… " if start else "") + ("".join(new[start:c]) + gap).lstrip()
        after = "".join(new[d:end]) + (" …" if end < len(new) else "")
        edits.append(Edit(part, removed, added, before=before, after=after))
    return edits


def _link_edits(old: list[str], new: list[str]) -> Iterator[Edit]:
    for a, b, c, d in differing(old, new):
        for removed, added in zip_longest(old[a:b], new[c:d], fillvalue=""):
            yield Edit("links", removed, added)


def _look_edits(old: Reading, new: Reading) -> list[Edit]:
    if old.tags == new.tags:
        return []
    was, now = Counter(old.tags), Counter(new.tags)
    edits = _restyled(tuple((was - now).items()), tuple((now - was).items()))
    return edits or [Edit("look", "", "", MARKUP)]


@lru_cache(maxsize=256)
def _restyled(gone: tuple[tuple[str, int], ...], come: tuple[tuple[str, int], ...]) -> list[Edit]:
    """The edits between the tags that only the old side has, and those that only the new has."""
    old, new = (list(Counter(dict(tags)).elements()) for tags in (gone, come))
    old_names, new_names = (Counter(read_tag(tag).name for tag in tags) for tags in (old, new))
    del old_names[""], new_names[""]
    if old_names == new_names:
        edits = list(_property_edits(old, new))
    else:
        lost, gained = old_names - new_names, new_names - old_names
        edits = [Edit("look", ", ".join(sorted(lost)), ", ".join(sorted(gained)), ELEMENTS)]
        # The attributes of an added or removed element are not edits of their own, so only tags
        # with the same name and the same attribute names are compared.
        was, now = (_grouped((_shape(tag), tag) for tag in tags) for tags in (old, new))
        for shape in filter(now.__contains__, was):
            edits += (e for e in _property_edits(was[shape], now[shape]) if e.removed and e.added)
    if any(edit.name.startswith("background") for edit in edits):
        return [edit for edit in edits if edit.name != "bgcolor"]  # it repeats the CSS
    return edits


def _property_edits(old: list[str], new: list[str]) -> Iterator[Edit]:
    was, now = (Counter(chain.from_iterable(map(_properties, tags))) for tags in (old, new))
    removed, added = _grouped(was - now), _grouped(now - was)
    for name in removed | added:
        for values in zip_longest(removed.get(name, []), added.get(name, []), fillvalue=""):
            yield Edit("look", *values, name)


def _shape(markup: str) -> str:
    """A tag without its values."""
    name = read_tag(markup).name
    return name if name == "style" else " ".join([name, *dict(_properties(markup))])


@lru_cache(maxsize=1024)
def _properties(markup: str) -> list[tuple[str, str]]:
    """The attributes and CSS declarations of a tag, a style sheet or one of Outlook's comments."""
    attributes = [(name, attribute_text(value)) for name, value in _ATTRIBUTE.findall(markup)]
    styles = [value for name, value in attributes if name == "style"]
    if "<style" in markup.lower():
        styles.append(markup)
    declared = [
        (name, value.strip()) for css in styles for name, value in _DECLARATION.findall(css)
    ]
    return [each for each in attributes if each[0] != "style"] + declared


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for key, value in pairs:
        values.setdefault(key, []).append(value)
    return values


def _quiet_edits(old: Reading, new: Reading, html: str) -> Iterator[Edit]:
    """For HTML with the same words and tags, where a word has moved into or out of a tag, or
    white space has changed in a mail that shows it.
    """
    shown = str if _KEPT_SPACES.search(html) else plain
    if list(map(shown, old.texts)) != list(map(shown, new.texts)):
        yield Edit("look", "", "", MARKUP)


def _image_edits(old: Mail, new: Mail) -> Iterator[Edit]:
    """The HTML names an embedded image by its hash, which would tell a person nothing."""
    if old.images != new.images:
        was, now = ({image.data: image.filename for image in mail.images} for mail in (old, new))
        gone, come = [was[k] for k in was if k not in now], [now[k] for k in now if k not in was]
        for removed, added in zip_longest(gone, come, fillvalue=""):
            yield Edit("look", removed, added, IMAGE)
