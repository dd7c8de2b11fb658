"""Finding the translatable strings of templates."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from jinja2 import nodes

from courriel.i18n.source import Key, Source
from courriel.project.files import Files
from courriel.rendering.syntax import GETTEXT_SIGNATURES, parse
from courriel.utf8 import decode

_NOTE = re.compile(r"\{#[-+]?\s*((?:translators?|note):.*?)[-+]?#\}", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True, slots=True)
class Use:
    """One call of `_()` or its kin, or one `{% trans %}` block."""

    source: Source
    path: Path
    line: int
    counters: frozenset[str]
    """The placeholders that show a plural's count."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Phrase:
    """One string, with every use of it: what becomes one entry of a catalog."""

    uses: tuple[Use, ...]

    @property
    def source(self) -> Source:
        """An entry with a plural also serves the uses that have none."""
        return next((use for use in self.uses if use.source.plural), self.uses[0]).source

    @property
    def counters(self) -> frozenset[str]:
        return frozenset.intersection(*(use.counters for use in self.uses))

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(
            line for notes in dict.fromkeys(use.notes for use in self.uses) for line in notes
        )


def phrases_in(paths: Iterable[Path], files: Files) -> dict[Key, Phrase]:
    """In the order of their first use. Raises TemplateError if a file does not parse."""
    found: dict[Key, list[Use]] = {}
    for path in paths:
        for use in uses_in(files.read(path) or b"", path):
            found.setdefault(use.source.key, []).append(use)
    return {key: Phrase(tuple(uses)) for key, uses in found.items()}


@lru_cache(maxsize=4096)
def uses_in(data: bytes, path: Path) -> tuple[Use, ...]:
    calls = (_use(call, path) for call in parse(data, path).find_all(nodes.Call))
    uses = sorted(filter(None, calls), key=lambda use: use.line)
    text = decode(data, path)
    for note in _NOTE.finditer(text):
        line = text.count("\n", 0, note.end()) + 1
        index = next((index for index, use in enumerate(uses) if use.line >= line), None)
        if index is not None:
            lines = filter(None, map(str.strip, note[1].splitlines()))
            uses[index] = replace(uses[index], notes=(*uses[index].notes, *lines))
    return tuple(uses)


def _use(call: nodes.Call, path: Path) -> Use | None:
    function = call.node.name if isinstance(call.node, nodes.Name) else ""
    names = [name for name in GETTEXT_SIGNATURES.get(function, ()) if name != "count"]
    texts = {
        name: argument.value
        for name, argument in zip(names, call.args, strict=False)
        if isinstance(argument, nodes.Const) and isinstance(argument.value, str)
    }
    if len(texts) < len(names) or not texts.get("singular"):
        return None
    counts = call.args[len(names) :][:1] if "plural" in texts else []
    counters = (word.key for word in call.kwargs for count in counts if _shows(word.value, count))
    return Use(Source(**texts), path, call.lineno, frozenset(counters))


def _shows(value: nodes.Expr, count: nodes.Expr) -> bool:
    """Whether the value is the count itself, or `count|number`."""
    if value == count:
        return True
    return isinstance(value, nodes.Filter) and value.name == "number" and value.node == count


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
        if function in keywords:
            texts = tuple(filter(None, (source.context, *source.texts)))
            yield use.line, function, (*texts, None) if source.plural else texts, list(use.notes)
