"""How much of a project is translated, as it will stand once `courriel i18n update` has run."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from courriel.i18n.languages import require_catalogs
from courriel.i18n.po import CatalogEntry
from courriel.project.files import Files
from courriel.settings import Settings
from courriel.translating.app_formats import format_flags
from courriel.translating.extract import Phrase
from courriel.translating.faults import Users, has_syntax
from courriel.translating.merge import Merger
from courriel.translating.review import Coverage, LocaleCatalogs, TranslationState, load_languages
from courriel.translating.strings import Strings


@dataclass(frozen=True, slots=True)
class TranslationUnit:
    """One string in one language."""

    state: TranslationState
    entry: CatalogEntry
    """As it is in the catalog, or as an update would write it."""
    users: Users
    inherited: tuple[str, ...]
    """What a more general catalog says, such as `fr` for `fr_CA`."""


class TranslationUnits:
    """Where the templates' strings stand in one language."""

    def __init__(self, strings: Strings, language: LocaleCatalogs) -> None:
        self._language = language
        self._catalog = language.catalogs[0]
        self.merger = Merger(self._catalog, strings.phrases, strings.locations, language.extras)

    def of(self, phrase: Phrase) -> TranslationUnit:
        entry = self.merger.entry_for(phrase)
        users = self._users(phrase, entry)
        assessment = self._language.review(phrase.source, users)
        # If an update would bring in a translation from another entry, a person has to confirm it.
        live = self._catalog.find(phrase.source)
        is_offered = assessment.entry is not entry and any(entry.translations)
        to_confirm = is_offered and (
            entry.fuzzy or not live or live.translations != entry.translations
        )
        state = TranslationState.FUZZY if to_confirm else assessment.state
        return TranslationUnit(state, entry, users, assessment.inherited(self._catalog))

    def state_of(self, phrase: Phrase) -> TranslationState:
        """The state that `of` gives, found quickly for an entry that no update would change."""
        source = phrase.source
        live = self._catalog.find(source)
        if not live or live.source != source or live.fuzzy or not all(live.translations):
            return self.of(phrase).state
        if source.plural is None and not has_syntax(source.singular + live.translations[0]):
            return TranslationState.TRANSLATED
        return self._language.review(source, self._users(phrase, live)).state

    def _users(self, phrase: Phrase, entry: CatalogEntry) -> Users:
        if not self.merger.is_shared(entry):
            return Users(phrase.counters)
        return Users(phrase.counters, app=True, app_flags=format_flags(entry.source, entry.flags))


class LocaleCoverage(NamedTuple):
    total: Coverage
    mails: dict[str, Coverage]


def coverage_by_locale(
    strings: Strings, languages: Iterable[LocaleCatalogs]
) -> dict[str, LocaleCoverage]:
    mails = {name: [each.source.key for each in strings.of_mail(name)] for name in strings.sources}
    found = {}
    for language in languages:
        units = TranslationUnits(strings, language)
        states = {key: units.state_of(phrase) for key, phrase in strings.phrases.items()}
        by_mail = {name: Coverage.of(map(states.__getitem__, keys)) for name, keys in mails.items()}
        found[language.locale] = LocaleCoverage(Coverage.of(states.values()), by_mail)
    return found


def project_coverage(settings: Settings) -> dict[str, LocaleCoverage]:
    """Raises TemplateError if a template or a catalog does not parse."""
    files = Files()
    strings = Strings(settings, files).require_all()
    require_catalogs(settings)
    return coverage_by_locale(strings, load_languages(settings, files))
