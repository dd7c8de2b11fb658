"""What is wrong with a translation, in words, for `courriel check` and the workbench."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from courriel.english import English
from courriel.errors import Severity
from courriel.i18n.markup import ENTITY, Vocabulary
from courriel.i18n.placeholders import placeholders
from courriel.i18n.plurals import PluralRule
from courriel.i18n.source import Source
from courriel.i18n.usable import compare
from courriel.translating.app_formats import doubled_signs, format_errors, lone_signs
from courriel.translating.typography import fix_spacing

SPACING = "french-spacing"
PLURAL_COUNT = "plural-count"
_BROKEN = "broken-translation"
_MARKUP = "translation-markup"


class Users(NamedTuple):
    """Who uses a string, which decides the rules for its translation."""

    counters: frozenset[str] = frozenset()
    """The placeholders that show a plural's count in the mails."""
    mails: bool = True
    app: bool = False
    """An app that shares the catalog."""
    app_flags: tuple[str, ...] = ()
    """How that app fills the string, such as `python-format`."""


@dataclass(frozen=True, slots=True)
class Fault:
    id: str
    level: Severity
    message: English
    form: int = 0
    fix: str = ""
    """The form as it should be, if there is no doubt about that."""


def has_syntax(text: str) -> bool:
    """Whether it may hold a placeholder, a tag or an entity. Plain words cannot be broken."""
    return "%" in text or "<" in text or "&" in text or "{" in text or "}" in text


@lru_cache(maxsize=2**16)
def find_faults(
    source: Source, forms: tuple[str, ...], rule: PluralRule, locale: str, users: Users
) -> tuple[Fault, ...]:
    """The faults of the forms that are filled in."""
    is_plural = source.plural is not None
    faults = []
    for index, text in enumerate(forms[: rule.size if is_plural else 1]):
        if text and has_syntax("".join((text, *source.texts))):
            errors: list[English] = []
            if users.mails:
                errors += _placeholder_errors(source, text, users.counters, index == rule.form(1))
            for flag in users.app_flags:
                if sign := next(iter(lone_signs(text, flag)), None):
                    message = English(
                        "The app would take this sign for a placeholder. Write %(what)s.",
                        what=sign * 2,
                    )
                    fix = doubled_signs(text, flag)
                    faults.append(Fault(_BROKEN, "error", message, index, fix))
                errors += format_errors(source, text, flag, rule, index)
            faults += [Fault(_BROKEN, "error", error, index) for error in dict.fromkeys(errors)]
            if users.mails:
                faults += _markup_faults(source, text, index)
            if users.mails and is_plural and index == rule.form(1):
                faults += _count_faults(source, text, users.counters, rule)
        if (spaced := fix_spacing(text, locale)) != text:
            message = English("French needs a no-break space before : ; ! ? and inside « ».")
            faults.append(Fault(SPACING, "warning", message, form=index, fix=spaced))
    if is_plural and any(forms[rule.size :]):
        message = English(
            "The catalog’s plural rule has %(what)s forms, so the others are never used.",
            what=rule.size,
        )
        faults.append(Fault("unused-plural-form", "warning", message))
    return tuple(faults)


def _placeholder_errors(
    source: Source, text: str, counters: frozenset[str], serves_one: bool
) -> Iterator[English]:
    mismatch = compare(source, text, serves_one=serves_one)
    if mismatch.is_usable(counters):
        return
    spellings = placeholders(" ".join(source.texts))
    for name in sorted(mismatch.dropped - counters):
        yield English("The placeholder %(what)s is missing.", what=spellings[name])
    for typed in mismatch.unknown:
        yield English("%(what)s is not a placeholder of the source.", what=typed)
    for tag in mismatch.unclosed:
        yield English("The tag %(what)s is never closed.", what=tag)


def _count_faults(
    source: Source, text: str, counters: frozenset[str], rule: PluralRule
) -> Iterator[Fault]:
    """Russian's form for 1 is also that for 21, so "One item" would be untrue in it."""
    index, spellings = rule.form(1), placeholders(source.texts[-1])
    names = sorted(spellings.keys() & {"num", *counters})
    others = [count for count in rule.examples[index] if count > 1]
    if names and others and not placeholders(text).keys() & set(names):
        message = English(
            "This form is also used for %(count)s, so it needs %(what)s.",
            count=others[0],
            what=spellings[names[0]],
        )
        yield Fault(PLURAL_COUNT, "warning", message, index)


def _markup_faults(source: Source, text: str, form: int) -> Iterator[Fault]:
    vocabulary = Vocabulary(source.texts)
    for tag in dict.fromkeys(vocabulary.foreign(text)):
        message = English(
            "%(what)s does not match a tag of the source, so it would show as text.", what=tag
        )
        yield Fault(_BROKEN, "error", message, form)
    for tag in min((Vocabulary([model]).unused(text) for model in source.texts), key=len):
        if tag.lower().split()[0] == "<a":
            yield Fault(_BROKEN, "error", English("The link %(what)s is missing.", what=tag), form)
        elif not tag.startswith("</"):
            message = English("The tag %(what)s of the source is left out.", what=tag)
            yield Fault(_MARKUP, "warning", message, form)
    if (entity := ENTITY.search(text)) and not vocabulary.is_html:
        message = English(
            "%(what)s would show as typed. Type the character itself.", what=entity[0]
        )
        yield Fault(_MARKUP, "warning", message, form)
