"""Gathering the templates' strings, for our catalogs and for Babel's."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from courriel.i18n.source import Key, Source
from courriel.project.files import Files
from courriel.rendering.marked import Use, uses_in


@dataclass(frozen=True)
class Phrase:
    """One string, with every use of it: what becomes one entry of a catalog."""

    uses: tuple[Use, ...]

    @cached_property
    def source(self) -> Source:
        """An entry with a plural also serves the uses that have none."""
        return next((use for use in self.uses if use.source.plural), self.uses[0]).source

    @cached_property
    def counters(self) -> frozenset[str]:
        return frozenset.intersection(*(use.counters for use in self.uses))

    @cached_property
    def notes(self) -> tuple[str, ...]:
        return tuple(
            line for notes in dict.fromkeys(use.notes for use in self.uses) for line in notes
        )


def phrases_in(paths: Iterable[Path], files: Files) -> dict[Key, Phrase]:
    """In the order of their first use. Raises TemplateError if a file does not parse."""
    return phrases_of(use for path in paths for use in uses_in(files.read(path) or b"", path))


def phrases_of(uses: Iterable[Use]) -> dict[Key, Phrase]:
    found: dict[Key, list[Use]] = {}
    for use in uses:
        found.setdefault(use.source.key, []).append(use)
    return {key: Phrase(tuple(alike)) for key, alike in found.items()}


def babel_extract(
    fileobj: BinaryIO,
    keywords: Collection[str],
    comment_tags: Collection[str],
    options: Mapping[str, object],
) -> Iterator[tuple[int, str, tuple[str | None, ...], list[str]]]:
    """The `courriel` method of `pybabel extract`.

    A template that does not parse stops it, where Jinja's own would drop that file's strings.
    """
    for use in uses_in(fileobj.read(), Path(getattr(fileobj, "name", "template"))):
        source = use.source
        function = f"{'n' * bool(source.plural)}{'p' * bool(source.context)}gettext"
        if function == "gettext" and "_" in keywords:  # a project may list only the short name
            function = "_"
        if function in keywords:
            texts = tuple(filter(None, (source.context, *source.texts)))
            yield use.line, function, (*texts, None) if source.plural else texts, list(use.notes)
