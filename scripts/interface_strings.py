"""Bring the catalogs of the studio's own interface up to date: python -m scripts.interface_strings

It adds each new string with an empty translation, and removes those that are gone.
"""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from babel.messages.extract import extract_from_file

from courriel.i18n.catalogs import Catalog, load_catalog
from courriel.i18n.placeholders import PLACEHOLDER
from courriel.i18n.po import CatalogEntry
from courriel.i18n.source import Source
from courriel.project.files import Files
from courriel.project.saving import write_atomically
from courriel.translating.editing import CatalogEdit

ROOT = Path(__file__).parent.parent
STUDIO = ROOT / "studio/courriel_studio"
# The studio shows what the engine and the worker word, too.
PACKAGES = ROOT / "engine/courriel", ROOT / "worker/courriel_worker", STUDIO


def interface_strings() -> list[Source]:
    sources = [*_gettext_calls(), *_english_patterns()]
    return list({source.key: source for source in sources}.values())


def _gettext_calls() -> Iterator[Source]:
    options = {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}
    for path in sorted([*STUDIO.rglob("*.html"), *_modules_with(rb"(\b_|N_|gettext)\(")]):
        method = "jinja2" if path.suffix == ".html" else "python"
        for _, message, _, context in extract_from_file(method, path, options=options):
            singular, plural = (message, None) if isinstance(message, str) else message
            yield Source(singular, plural, context)


def _english_patterns() -> Iterator[Source]:
    for _, call in english_calls():
        # One with no word and no colon, which French spaces, only puts others together.
        match call.args:
            case [ast.Constant(str(text))] if re.search("[A-Za-z:]", PLACEHOLDER.sub("", text)):
                yield Source(text)


def english_calls() -> Iterator[tuple[Path, ast.Call]]:
    """Babel's extractor would miss a call that is an argument of another."""
    for path in _modules_with(rb"English\("):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "English":
                yield path, node


def _modules_with(call: bytes) -> list[Path]:
    """Parsing is slow, and most modules mark nothing."""
    modules = (path for package in PACKAGES for path in package.rglob("*.py"))
    return sorted(path for path in modules if re.search(call, path.read_bytes()))


def interface_catalogs() -> list[Catalog]:
    paths = sorted(STUDIO.glob("locales/*/LC_MESSAGES/messages.po"))
    return [found for path in paths if (found := load_catalog(path, path.parts[-3], Files()))]


def main() -> None:
    sources = interface_strings()
    keys = {source.key for source in sources}
    for catalog in interface_catalogs():
        edit = CatalogEdit(catalog)
        for entry in catalog.entries:
            if entry.source.key not in keys:
                edit.remove(entry)
        for source in sources:
            if not catalog.find(source):
                edit.add(CatalogEntry(source, ("",) * (catalog.rule.size if source.plural else 1)))
                print(f"{catalog.locale}: translate {source.singular!r}")
        write_atomically(catalog.path, edit.data())


if __name__ == "__main__":
    main()
