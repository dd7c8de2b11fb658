"""The glossary's page, where terms are added, changed and removed one at a time."""

from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from courriel.errors import CourrielError
from courriel.i18n.languages import catalog_paths
from courriel.i18n.locales import source_locale
from courriel.project.saving import change_file
from courriel.settings import Settings
from courriel.translating.glossary import (
    Glossary,
    Term,
    glossary_or_empty,
    glossary_path,
    load_glossary,
)
from courriel.translating.rows import digest
from courriel.translating.words import WORD, plain
from courriel_studio.shell.forms import Form, form_route
from courriel_studio.shell.language import gettext_for
from courriel_studio.shell.rendering import render
from courriel_studio.workbench.languages import names_for
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.live import Changes, Topic

_MAX_CELL_CHARS = 500


@dataclass(frozen=True)
class GlossaryPage:
    settings: Settings
    folders: Folders
    changes: Changes

    def routes(self) -> list[Route]:
        return [
            Route("/translate/_glossary", self.page),
            Route("/translate/_term", self.term_form),
            form_route("/translate/_term", self.save_term),
        ]

    def page(self, request: Request) -> Response:
        glossary, failures = glossary_or_empty(self.settings, self.folders.files())
        terms = sorted(glossary.terms.values(), key=lambda term: plain(term.text))
        context = {"glossary": glossary, "terms": terms, "failures": failures}
        return self._render(request, "glossary.html", context)

    def term_form(self, request: Request) -> Response:
        """For the term that `version` names, or for a new one."""
        glossary = load_glossary(self.settings, self.folders.files())
        term = _term_at(request, glossary, request.query_params.get("version", ""))
        return self._render(request, "term.html", {"term": term, "shown": term or Term("")})

    def save_term(self, request: Request, form: Form) -> Response:
        path = self.folders.confine(glossary_path(self.settings))

        def change(data: bytes | None) -> bytes:
            glossary = Glossary(data or b"", path)
            old = _term_at(request, glossary, form["version"])
            new = None if form["remove"] else self._typed_term(request, form, glossary, old)
            # Reading it back refuses what would leave a file that cannot be read.
            return Glossary(glossary.data_with(old, new), path).data

        change_file(path, change)
        self.changes.publish(Topic.FILES)
        return Response(status_code=204, headers={"HX-Trigger": "glossary:saved"})

    def _typed_term(
        self, request: Request, form: Form, glossary: Glossary, old: Term | None
    ) -> Term:
        def cell(name: str) -> str:
            return form[name].replace("\0", "").strip()[:_MAX_CELL_CHARS]

        _ = gettext_for(request)
        typed = {name: cell(name) for name in catalog_paths(self.settings) if form.all(name)}
        translations = {**(old.translations if old else {}), **typed}
        term = Term(cell("term"), translations, bool(form["is_name"]), cell("note"))
        if not WORD.search(term.text):
            raise CourrielError(_("A term needs at least one letter or digit."))
        if term.key in glossary.terms and glossary.terms[term.key] is not old:
            raise CourrielError(_("The glossary already has “%(term)s”.", term=term.text))
        return term

    def _render(self, request: Request, page: str, context: dict[str, object]) -> Response:
        locales, asked = list(catalog_paths(self.settings)), request.query_params.get("locale")
        shared = {
            "locale": asked if asked in locales else "",
            "locales": [asked] if asked in locales else locales,
            "source_locale": source_locale(self.settings.default_locale),
            "names": names_for(request),
            "version_of": _version,
            "max_chars": _MAX_CELL_CHARS,
        }
        return render(request, f"workbench/pages/{page}", shared | context)


def _version(term: Term) -> str:
    """A digest of the whole term, so that a form finds no term if someone has changed it since."""
    content = term.text, sorted(term.translations.items()), term.is_name, term.note
    return digest(content)


def _term_at(request: Request, glossary: Glossary, version: str) -> Term | None:
    if not version:
        return None
    for term in glossary.terms.values():
        if _version(term) == version:
            return term
    _ = gettext_for(request)
    raise CourrielError(_("Someone changed this term meanwhile. Open it again to see their text."))
