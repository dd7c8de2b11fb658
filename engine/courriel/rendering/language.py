"""Which language a mail is really in. Its `lang`, its direction and its formats follow that."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from courriel.i18n.catalogs import Catalog
from courriel.i18n.fallback import choices
from courriel.i18n.translator import Translator, translator_of
from courriel.i18n.usable import usable_entry
from courriel.project.files import Files
from courriel.project.mails import MAIL_FILES, SUBJECT_FILE, Project
from courriel.rendering.marked import Use, readable_uses
from courriel.rendering.sources import mail_sources
from courriel.settings import Settings

# The share of a mail's strings that must be translated. It is more than the greeting and the few
# other words that mails have in common, since translating any one mail translates those.
_ENOUGH = 1 / 4


class _Judgement(NamedTuple):
    is_translated: bool
    paths: list[Path]
    contents: list[bytes | None]

    def holds(self, files: Files) -> bool:
        return list(map(files.read, self.paths)) == self.contents


# Judging at each render would add a tenth to its time. When a catalog changes, its translator is
# replaced, so the judgements that were made with it go too.
_judged: WeakKeyDictionary[Translator, dict[Path, _Judgement]] = WeakKeyDictionary()


def mail_translator(
    settings: Settings, project: Project, name: str, locale: str | None, files: Files
) -> Translator:
    """The translator for the first of the requested languages that this mail is translated into."""
    begun: tuple[Catalog, ...] = ()
    offered = choices(settings, locale, files)
    while (choice := next(offered)).own:  # the last choice never has catalogs of its own
        translator = translator_of(settings, choice)
        known, folder = _judged.setdefault(translator, {}), project.path(name)
        judgement = known.get(folder)
        if not judgement or not judgement.holds(files):
            project.require(name, files)  # so that only real mails are remembered
            judgement = known[folder] = _judge(project, name, choice.own, files)
        if judgement.is_translated:
            return translator
        begun = begun or choice.own
    # This is the source language. The reader still gets the few translated strings.
    return translator_of(
        settings, choice._replace(catalogs=begun + choice.catalogs) if begun else choice
    )


def _judge(project: Project, name: str, catalogs: Sequence[Catalog], files: Files) -> _Judgement:
    """A mail is translated if its subject is, or if enough of its strings are.

    The strings of its layouts and partials only count if it has none of its own.
    """
    paths = [project.path(f"{name}/{SUBJECT_FILE}")]
    subject = readable_uses(paths, files)
    is_translated = bool(subject) and all(_has_translation(use, catalogs) for use in subject)
    if not is_translated:
        paths = [project.path(f"{name}/{file}") for file in MAIL_FILES]
        if not readable_uses(paths, files):
            paths += mail_sources(project, name, files)
        uses = {use.source: use for use in readable_uses(paths, files)}.values()
        is_translated = sum(_has_translation(use, catalogs) for use in uses) >= len(uses) * _ENOUGH
    return _Judgement(is_translated, paths, list(map(files.read, paths)))


def _has_translation(use: Use, catalogs: Sequence[Catalog]) -> bool:
    return any(usable_entry(use.source, catalog, use.counters) for catalog in catalogs)
