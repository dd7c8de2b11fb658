"""Which language a mail is really in. Its `lang`, its direction and its formats follow that."""

from collections.abc import Sequence

from courriel.i18n.catalogs import Catalog
from courriel.i18n.fallback import choices
from courriel.i18n.translator import Translator, translator_of
from courriel.i18n.usable import is_usable
from courriel.project.files import Files
from courriel.project.mails import MAIL_FILES, Project
from courriel.rendering.marked import Use, readable_uses
from courriel.rendering.sources import mail_sources
from courriel.settings import Settings

# Above the greeting and the few words that mails share, which get translated with any one of them.
_ENOUGH = 1 / 4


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
        if _is_translated(project, name, choice.own, files):
            return translator_of(settings, choice)
        begun = begun or choice.own
    raise AssertionError("the default locale is always on offer")


def _is_translated(project: Project, name: str, catalogs: Sequence[Catalog], files: Files) -> bool:
    """Its subject tells, or else its own strings. Its layout's count only if it has none."""
    subject = readable_uses([project.path(f"{name}/subject.txt")], files)
    if subject and all(_has_translation(use, catalogs) for use in subject):
        return True
    uses = readable_uses((project.path(f"{name}/{file}") for file in MAIL_FILES), files)
    uses = uses or readable_uses(mail_sources(project, name, files), files)
    distinct = {use.source: use for use in uses}.values()
    return sum(_has_translation(use, catalogs) for use in distinct) >= len(distinct) * _ENOUGH


def _has_translation(use: Use, catalogs: Sequence[Catalog]) -> bool:
    for catalog in catalogs:
        entry = catalog.find(use.source)
        if entry and is_usable(use.source, entry, catalog.rule, use.counters):
            return True
    return False
