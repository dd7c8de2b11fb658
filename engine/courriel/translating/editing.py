"""Changing a catalog's entries and no other line, so that a diff shows only the real edit."""

import re
from collections.abc import Iterator
from itertools import count

from babel.messages.pofile import escape, normalize

from courriel.english import English
from courriel.errors import TemplateError
from courriel.i18n.catalogs import Catalog
from courriel.i18n.po import CatalogEntry
from courriel.i18n.source import Source

_WIDTH = 79
_BLANK_RULE = re.compile(r'"Plural-Forms:.*\\n"')


class CatalogEdit:
    """Changes to one catalog. `data()` is the file with all of them made."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._blocks: dict[int, tuple[int, list[str]]] = {}
        self._added: list[str] = []
        self._newline = "\r\n" if catalog.lines[:1] and catalog.lines[0].endswith("\r\n") else "\n"
        # A catalog that was saved without wrapping stays so.
        self._wraps = not any(
            len(line) > _WIDTH + 20 and line.startswith("msg") for line in catalog.lines
        )

    def replace(self, old: CatalogEntry, new: CatalogEntry) -> None:
        """Each part that is the same, such as a comment or a plural form, keeps its lines."""
        if new == old:
            return
        kept: dict[str, list[str]] = {}
        for part, line in zip(old.parts, self._lines_of(old), strict=True):
            # A statement may have been continued onto a blank line, which is not kept.
            kept.setdefault(part, []).append(line.rstrip("\\") if part.startswith("msg") else line)
        before, after = dict(self._render(old)), dict(self._render(new))
        if old.obsolete and not all(
            line.lstrip().startswith("#") for line in self._lines_of(old) if line.strip()
        ):
            # Statements that shared a line shared its #~, and each now gets a line of its own.
            before = {part: lines for part, lines in before.items() if not part.startswith("msg")}
        # Comments come in any order, and keep theirs.
        order = list(after)
        places = [index for index, part in enumerate(order) if part in kept]
        for index, part in zip(places, [part for part in kept if part in after], strict=True):
            order[index] = part
        lines = [
            line
            for part in order
            for line in (kept[part] if before.get(part) == after[part] else after[part])
        ]
        self._blocks[old.start] = old.start + len(old.parts), lines
        self._state_plural_rule(new)

    def add(self, entry: CatalogEntry) -> None:
        self._added += ["", *(line for _, lines in self._render(entry) for line in lines)]
        self._state_plural_rule(entry)

    def remove(self, entry: CatalogEntry) -> None:
        start, end = entry.start, entry.start + len(entry.parts)
        has_gap = start > 0 and not self.catalog.lines[start - 1].strip()
        self._blocks[start - has_gap] = end, []

    def data(self) -> bytes:
        catalog = self.catalog
        if not self._blocks and not self._added:
            return catalog.data
        lines = list(catalog.lines)
        changes = [(start, end, new) for start, (end, new) in self._blocks.items()]
        # New entries go after the last live one, ahead of the obsolete ones.
        last = catalog.entries[-1] if catalog.entries else catalog.header
        end = last.start + len(last.parts) if last else len(lines)
        if self._added:
            changes.append((end, end, self._added if end else self._added[1:]))
        for start, end, new in sorted(changes, reverse=True):
            if start and not lines[start - 1].endswith(("\n", "\r")):
                lines[start - 1] += self._newline
            lines[start:end] = [line + self._newline for line in new]
        try:
            return "".join(lines).encode(catalog.encoding)
        except UnicodeEncodeError as error:
            raise TemplateError(
                English(
                    "%(character)r cannot be written in %(encoding)s",
                    character=error.object[error.start],
                    encoding=catalog.encoding,
                ),
                path=catalog.path,
                hint=English("Convert the catalog with `msgconv --to-code=UTF-8`."),
            ) from None

    def _state_plural_rule(self, entry: CatalogEntry) -> None:
        """Add the rule to the header with the first plural, or other tools assume English's."""
        catalog, header = self.catalog, self.catalog.header
        is_template = catalog.path.suffix == ".pot"
        if entry.source.plural and header and not catalog.stated_rule and not is_template:
            lines = [line for line in self._lines_of(header) if not _BLANK_RULE.match(line)]
            gap = "" if header.translations[0][-1:] in ("", "\n") else "\n"
            lines.append(escape(f"{gap}Plural-Forms: {catalog.rule.header}\n"))
            self._blocks[header.start] = header.start + len(header.parts), lines

    def _lines_of(self, entry: CatalogEntry) -> list[str]:
        lines = self.catalog.lines[entry.start : entry.start + len(entry.parts)]
        return [line.rstrip("\r\n") for line in lines]

    def _render(self, entry: CatalogEntry) -> Iterator[tuple[str, list[str]]]:
        retired = "#~ " if entry.obsolete else ""
        previous = [line for _, lines in self._source(entry.previous) for line in lines]
        comments = {
            "comments": [f"# {comment}".rstrip() for comment in entry.comments],
            "notes": [f"#. {note}" for note in entry.notes],
            "locations": [f"#: {location}" for location in entry.locations],
            "flags": [f"#, {', '.join(entry.flags)}"] if entry.flags else [],
            "previous": [f"#{'~' * entry.obsolete}| {line}" for line in previous],
        }
        yield from ((part, lines) for part, lines in comments.items() if lines)
        keywords = (f"msgstr[{index}]" for index in count()) if entry.source.plural else ["msgstr"]
        forms = zip(keywords, entry.translations, strict=False)
        for part, lines in (*self._source(entry.source), *(self._string(*form) for form in forms)):
            yield part, [retired + line for line in lines]

    def _source(self, source: Source | None) -> list[tuple[str, list[str]]]:
        if source is None:
            return []
        texts = {"msgctxt": source.context, "msgid": source.singular, "msgid_plural": source.plural}
        return [self._string(keyword, text) for keyword, text in texts.items() if text is not None]

    def _string(self, keyword: str, text: str) -> tuple[str, list[str]]:
        quoted = normalize(text, width=_WIDTH + 1 if self._wraps else 0)
        if self._wraps and "\n" not in quoted and len(keyword) + len(quoted) >= _WIDTH:
            quoted = f'""\n{quoted}'
        return keyword, f"{keyword} {quoted}".split("\n")
