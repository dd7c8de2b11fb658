"""How much of a project is translated."""

from courriel.files import Files
from courriel.i18n.review import Coverage, load_languages
from courriel.i18n.strings import Strings
from courriel.settings import Settings


def project_coverage(settings: Settings) -> dict[str, tuple[Coverage, dict[str, Coverage]]]:
    """For each locale, the coverage of all the templates, and that of each mail."""
    files = Files()
    strings = Strings(settings, files).require_all()
    mails = {name: strings.of_mail(name) for name in strings.sources}
    return {
        language.locale: (
            language.coverage(strings.phrases.values()),
            {name: language.coverage(phrases) for name, phrases in mails.items()},
        )
        for language in load_languages(settings, files)
    }
