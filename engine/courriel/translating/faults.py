"""What is wrong with a translation, in words, for `courriel check` and the workbench."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from courriel.errors import Severity
from courriel.i18n.markup import ENTITY, Vocabulary
from courriel.i18n.placeholders import Pattern, placeholders
from courriel.i18n.plurals import PluralRule
from courriel.i18n.source import N_, Source
from courriel.i18n.usable import compare
from courriel.translating.typography import fix_spacing

SPACING = "french-spacing"
_BROKEN = "broken-translation"
_MARKUP = "translation-markup"

_SYNTAX = re.compile("[%<&{]")

# An app that shares the catalog fills these itself. An entry's flag says which kind it holds.
_POSITIONAL = re.compile(r"%%|(%(?:\d\$)?\d*(?:\.\d+)?l?[sdifr])")
_APP_FIELDS = {
    "python-format": _POSITIONAL,
    "c-format": _POSITIONAL,
    "javascript-format": _POSITIONAL,
    "python-brace-format": re.compile(r"\{\{|(\{[\w.\[\]]*(?:![rsa])?(?::[^{}]*)?\})"),
}


@dataclass(frozen=True, slots=True)
class Fault:
    id: str
    level: Severity
    wording: str
    """With `%(what)s` left in, so that the studio can translate it."""
    what: str = ""
    form: int = 0

    @property
    def message(self) -> str:
        return Pattern(self.wording).fill({"what": self.what})


@lru_cache(maxsize=2**16)
def find_faults(
    source: Source,
    forms: tuple[str, ...],
    rule: PluralRule,
    locale: str,
    counters: frozenset[str],
    app_flags: tuple[str, ...] = (),
) -> tuple[Fault, ...]:
    """The faults of the forms that are filled in. `app_flags`: of an entry that the app uses."""
    is_plural = source.plural is not None
    faults = []
    for index, text in enumerate(forms[: rule.size if is_plural else 1]):
        if text and _SYNTAX.search("".join((text, *source.texts))):
            errors = [
                *_placeholder_errors(source, text, counters, index == rule.form(1)),
                *_app_field_errors(source, text, app_flags),
            ]
            faults += [Fault(_BROKEN, "error", *error, index) for error in errors]
            faults += _markup_faults(source, text, index)
        if fix_spacing(text, locale) != text:
            wording = N_("French needs a no-break space before : ; ! ? and inside « ».")
            faults.append(Fault(SPACING, "warning", wording, form=index))
    if is_plural and any(forms[rule.size :]):
        wording = N_("The catalog’s plural rule has %(what)s forms, so the others are never used.")
        faults.append(Fault("unused-plural-form", "warning", wording, str(rule.size)))
    return tuple(faults)


def _placeholder_errors(
    source: Source, text: str, counters: frozenset[str], serves_one: bool
) -> Iterator[tuple[str, str]]:
    comparison = compare(source, text, serves_one=serves_one)
    if comparison.is_usable(counters):
        return
    spellings = placeholders(" ".join(source.texts))
    for name in sorted(comparison.dropped - counters):
        yield N_("The placeholder %(what)s is missing."), spellings[name]
    for typed in comparison.unknown:
        yield N_("%(what)s is not a placeholder of the source."), typed
    for tag in comparison.unclosed:
        yield N_("The tag %(what)s is never closed."), tag


def app_fields(text: str, flags: Iterable[str]) -> list[str]:
    """The `%s` or `{name}` of a string that the app formats."""
    patterns = {_APP_FIELDS[flag] for flag in flags if flag in _APP_FIELDS}
    if placeholders(text):
        patterns.discard(_POSITIONAL)  # a string has names or positions, never both
    fields = [field for pattern in patterns for field in pattern.findall(text) if field]
    # A name may be repeated at will. A position takes the next value.
    named = dict.fromkeys(field for field in fields if field[0] == "{" and field != "{}")
    return [*named, *(field for field in fields if field not in named)]


def _app_field_errors(
    source: Source, text: str, flags: tuple[str, ...]
) -> Iterator[tuple[str, str]]:
    found = app_fields(text, flags)
    expected = [app_fields(model, flags) for model in source.texts]
    if any(sorted(found) == sorted(fields) for fields in expected):
        return
    for field in dict.fromkeys([*expected[-1], *found]):
        surplus = found.count(field) - expected[-1].count(field)
        if surplus < 0:
            yield N_("The placeholder %(what)s is missing."), field
        elif surplus:
            yield N_("%(what)s is not a placeholder of the source."), field


def _markup_faults(source: Source, text: str, form: int) -> Iterator[Fault]:
    vocabulary = Vocabulary(source.texts)
    for tag in dict.fromkeys(vocabulary.foreign(text)):
        wording = N_("%(what)s does not match a tag of the source, so it would show as text.")
        yield Fault(_BROKEN, "error", wording, tag, form)
    for tag in min((Vocabulary([model]).unused(text) for model in source.texts), key=len):
        if tag.lower().split()[0] == "<a":
            yield Fault(_BROKEN, "error", N_("The link %(what)s is missing."), tag, form)
        elif not tag.startswith("</"):
            wording = N_("The tag %(what)s of the source is left out.")
            yield Fault(_MARKUP, "warning", wording, tag, form)
    if (entity := ENTITY.search(text)) and not vocabulary.is_html:
        wording = N_("%(what)s would show as typed. Type the character itself.")
        yield Fault(_MARKUP, "warning", wording, entity[0], form)
