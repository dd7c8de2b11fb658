"""Where on its line a finding is, and the edit that settles it when there is only one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from courriel.checks.findings import Finding
from courriel.editing.jinja import masked
from courriel.html import TokenKind, scan, splice

# A finding has only its words to tell what it is about: a quoted name, a tag or a file.
_QUOTED = re.compile(r"""(?<!\w)(['"])(.+?)\1(?!\w)""")
_UNQUOTED = re.compile(r"<([\w-]+)>|there is no (?:_assets/)?(\S+)$")
_SUGGESTION = re.compile(r"Did you mean '(.+)'\?|Add a unit: (.+)\.")
_VALUE_IN_QUERY = re.compile(r"[?&][\w.\[\]-]+=\{\{\s*([\w.]+)()\s*\}\}")
_TRAILING_COMMA = re.compile(r",(?=\s*[\]}])")


@dataclass(frozen=True)
class Fix:
    kind: Literal["replace", "add", "remove"]
    words: str
    """What it puts in, or takes out."""
    edits: list[tuple[int, int, str]]

    def applied_to(self, text: str) -> str:
        return splice(text, self.edits)


class Located:
    """A finding in the text of its file, whose line starts at `line_start`."""

    def __init__(self, finding: Finding, text: str, line_start: int) -> None:
        self._finding, self._text = finding, text
        line_end = text.find("\n", line_start)
        self._line = line_start, len(text) if line_end < 0 else line_end
        self._places = next(filter(None, map(self._occurrences, _subjects(finding))), [])

    @property
    def span(self) -> tuple[int, int]:
        """The words that the message names, or else the line without its indent."""
        if self._places:
            return self._places[0]
        start, end = self._line
        return end - len(self._text[start:end].lstrip()), end

    @property
    def fix(self) -> Fix | None:
        finding, text = self._finding, self._text
        if finding.id == "unencoded-link":
            values = _VALUE_IN_QUERY.finditer(text, *self._line)
            edits = [(*value.span(2), " | urlencode") for value in values]
            return Fix("add", "| urlencode", edits) if edits else None
        if finding.message == "invalid JSON: a trailing comma":
            return self._without_comma()
        if not self._places:
            return None
        start, end = self._places[0]
        if finding.id == "insecure-link":
            return Fix("replace", "https://", [(start, start + len("http"), "https")])
        if not (suggestion := _SUGGESTION.match(finding.hint)):
            return None
        right = suggestion[1] or suggestion[2]
        if suggestion[2]:  # each bare number of a value such as "10 20"
            right = re.sub(r"(?<!\S)(0*[1-9][\d.]*)(?!\S)", r"\1px", text[start:end])
        elif "/" in text[start:end] and "/" not in right:  # a file's folder stays
            start = text.rindex("/", start, end) + 1
        spans = self._tag_names(start) if text[start - 1] == "<" else [(start, end)]
        return Fix("replace", right, [(*span, right) for span in spans])

    def _without_comma(self) -> Fix | None:
        """The line's last comma that a bracket follows. One before it may be inside a string."""
        start, end = self._line
        commas = [each.span() for each in _TRAILING_COMMA.finditer(self._text, start)]
        on_line = [span for span in commas if span[0] < end]
        return Fix("remove", ",", [(*on_line[-1], "")]) if on_line else None

    def _occurrences(self, subject: str) -> list[tuple[int, int]]:
        """Where the line has these words. Code comes first, as a sentence may have them too."""
        # In a message, an ellipsis stands for a value, or for the end of a long text.
        first, *others = map(re.escape, subject.strip("… ").split("…"))
        words = first + "".join(f"(?>.*?{each})" for each in others)
        pattern = rf"(?<![\w-]){words}" + ("" if subject.endswith("…") else r"(?![\w-])")
        found = re.compile(pattern).finditer(self._text, *self._line)
        return sorted((match.span() for match in found), key=self._is_unlikely)

    def _is_unlikely(self, span: tuple[int, int]) -> bool:
        """Whether these words are in a sentence, a keyword or another tag than the finding's."""
        before = self._text[self._line[0] : span[0]]
        if before.rfind("{{") > before.rfind("}}"):
            code = before[before.rfind("{{") :]
            is_keyword = re.match(r"\s*=[^=]", self._text[span[1] : span[1] + 9])
            return bool(code.count('"') % 2 or is_keyword)
        is_in_tag = before.rfind("<") > before.rfind(">") or before.rfind("{%") > before.rfind("%}")
        tag = _UNQUOTED.match(self._finding.message)
        if tag and tag[1] and not before[before.rfind("<") + 1 :].startswith(tag[1]):
            return True
        is_value = re.search(r"""=["']\Z""", before)
        return not (is_in_tag and (is_value or self._finding.id != "invalid-attribute"))

    def _tag_names(self, start: int) -> list[tuple[int, int]]:
        """The name in the start tag here, and in the end tag that goes with it."""
        first, *rest = scan(masked(self._text), start - 1)
        spans, depth = [(start, start + len(first.name))], 1
        for tag in rest if not first.is_self_closing else ():
            if tag.name == first.name:
                depth += -1 if tag.kind is TokenKind.END_TAG else not tag.is_self_closing
                if not depth:
                    return [*spans, (tag.start + 2, tag.start + 2 + len(tag.name))]
        return spans


def _subjects(finding: Finding) -> Iterator[str]:
    """What the message names, the most precise first."""
    yield from (match[2] for match in _QUOTED.finditer(finding.message))
    if not _QUOTED.search(finding.message) or not _SUGGESTION.match(finding.hint):
        yield from (match[1] or match[2] for match in _UNQUOTED.finditer(finding.message))
