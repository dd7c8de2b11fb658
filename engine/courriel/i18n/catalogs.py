"""A locale's catalog, parsed once for each content of its file."""

import re
from collections.abc import Iterable
from pathlib import Path

from courriel.english import English
from courriel.errors import TemplateError
from courriel.i18n.mo import read_compiled
from courriel.i18n.plurals import PluralRule, parse_rule, usual_rule
from courriel.i18n.po import CatalogEntry, read_entries, read_lines
from courriel.i18n.rereading import reread_entries
from courriel.i18n.source import Key, Source
from courriel.project.files import Files

_PLURAL_FORMS = re.compile(r"^\s*Plural-Forms:(.*)", re.IGNORECASE | re.MULTILINE)

_latest: dict[Path, tuple[bytes, "Catalog | TemplateError"]] = {}


class Catalog:
    def __init__(
        self, data: bytes, path: Path, locale: str, earlier: "Catalog | None" = None
    ) -> None:
        """With an `earlier` state of the same file, only the lines that changed are parsed."""
        self.data = data
        self.path = path
        self.locale = locale
        is_compiled = path.suffix == ".mo"
        self.lines, self.encoding = read_lines(b"" if is_compiled else data, path)
        self.header: CatalogEntry | None = None
        self.entries: list[CatalogEntry] = []
        self.obsolete: list[CatalogEntry] = []
        self._by_key: dict[Key, CatalogEntry] = {}
        self._by_spelling: dict[Key, CatalogEntry] = {}
        self._in_order: list[CatalogEntry] = []
        for entry in read_compiled(data, path) if is_compiled else self._read(earlier):
            self._add(entry)
        self.stated_rule = self._read_rule()
        self.rule = self.stated_rule or usual_rule(locale)

    def find(self, source: Source) -> CatalogEntry | None:
        """The live entry. If there is one for "20%" and one for "20%%", the exact spelling wins."""
        exact = self._by_spelling.get(source.spelling)
        return exact or self._by_key.get(source.key)

    def _read(self, earlier: "Catalog | None") -> Iterable[CatalogEntry]:
        if earlier and earlier.encoding == self.encoding:
            before = earlier.lines, earlier._in_order
            if entries := reread_entries(*before, self.lines, self.encoding):
                return entries
        return read_entries(self.lines, self.path, self.encoding)

    def _add(self, entry: CatalogEntry) -> None:
        self._in_order.append(entry)
        source = entry.source
        if entry.obsolete:
            self.obsolete.append(entry)
            return
        spelling = source.spelling
        is_header = not source.singular and source.context is None
        first = self.header if is_header else self._by_spelling.get(spelling)
        if first:
            raise TemplateError(
                English(
                    "duplicate msgid %(singular)r, first on line %(line)s",
                    singular=source.singular[:60],
                    line=first.line,
                ),
                path=self.path,
                line=entry.line,
                hint=English("Keep one of the two entries."),
            )
        if is_header:
            self.header = entry
        else:
            self.entries.append(entry)
            self._by_spelling[spelling] = entry
            self._by_key.setdefault(source.key, entry)

    def _read_rule(self) -> PluralRule | None:
        stated = self.header and _PLURAL_FORMS.search(self.header.translations[0])
        if not stated or not stated[1].strip() or "INTEGER" in stated[1]:  # as in a fresh .pot
            return None
        try:
            return parse_rule(stated[1].strip())
        except ValueError as error:
            numbered = enumerate(self.data.lower().splitlines(), 1)
            lines = (number for number, line in numbered if b"plural-forms" in line)
            raise TemplateError(
                English("the Plural-Forms header is wrong: %(reason)s", reason=error),
                path=self.path,
                line=next(lines, 1),
                hint=English("The usual one is %(header)r.", header=usual_rule(self.locale).header),
            ) from None


def load_catalog(path: Path, locale: str, files: Files) -> Catalog | None:
    """None if there is no such file. Raises TemplateError if it is broken."""
    data = files.read(path)
    if data is None:
        return None
    latest = _latest.get(path)
    if latest is None or latest[0] != data:
        earlier = latest[1] if latest and isinstance(latest[1], Catalog) else None
        try:
            latest = data, Catalog(data, path, locale, earlier)
        except TemplateError as error:
            latest = data, error.with_traceback(None)
        _latest[path] = latest
    result = latest[1]
    if isinstance(result, TemplateError):
        # A new one each time: an error that is raised again keeps growing its traceback.
        raise TemplateError(result.message, path=path, line=result.line, hint=result.hint)
    return result
