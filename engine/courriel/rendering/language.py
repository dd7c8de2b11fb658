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
from courriel.project.mails import MAIL_FILES, Project
from courriel.rendering.marked import Use, readable_uses
from courriel.rendering.sources import mail_sources
from courriel.settings import Settings

# Above the greeting and the few words that mails share, which get translated with any one of them.
_ENOUGH = 1 / 4


class _Judgement(NamedTuple):
    is_translated: bool
    paths: list[Path]
    contents: list[bytes | None]

    def holds(self, files: Files) -> bool:
        return list(map(files.read, self.paths)) == self.contents


# Judging at each render would add a tenth to its time. A changed catalog makes a new translator.
_judged: WeakKeyDictionary[Translator, dict[Path, _Judgement]] = WeakKeyDictionary()


def mail_translator(
    settings: Settings, project: Project, name: str, locale: str | None, files: Files
) -> Translator:
    """For the first of the requested languages that this mail is translated into."""
    begun: tuple[Catalog, ...] = ()
    for choice in choices(settings, locale, files):
        if not choice.own:
            # The few strings that the reader's first choice has are still better in it.
            return translator_of(
                settings, choice._replace(catalogs=begun + choice.catalogs) if begun else choice
            )
        translator = translator_of(settings, choice)
        known, folder = _judged.setdefault(translator, {}), project.path(name)
        judgement = known.get(folder)
        if not judgement or not judgement.holds(files):
            project.require(name, files)  # so that only real mails are remembered
            judgement = known[folder] = _judge(project, name, choice.own, files)
        if judgement.is_translated:
            return translator
        begun = begun or choice.own
    raise AssertionError("the default locale is always on offer")


def _judge(project: Project, name: str, catalogs: Sequence[Catalog], files: Files) -> _Judgement:
    """Its subject tells, or else its own strings. Its layout's count only if it has none."""
    paths = [project.path(f"{name}/{file}") for file in MAIL_FILES]
    if not readable_uses(paths, files):
        paths += mail_sources(project, name, files)
    subject = readable_uses([project.path(f"{name}/subject.txt")], files)
    uses = {use.source: use for use in readable_uses(paths, files)}.values()
    has_subject = bool(subject) and all(_has_translation(use, catalogs) for use in subject)
    has_enough = sum(_has_translation(use, catalogs) for use in uses) >= len(uses) * _ENOUGH
    return _Judgement(has_subject or has_enough, paths, list(map(files.read, paths)))


def _has_translation(use: Use, catalogs: Sequence[Catalog]) -> bool:
    return any(usable_entry(use.source, catalog, use.counters) for catalog in catalogs)
