"""Catalogs on disk: small ones, and the real ones of Django and django-allauth."""

import re
import subprocess
from importlib.util import find_spec
from pathlib import Path

from courriel.i18n.catalogs import Catalog
from tests.support.programs import find
from tests.support.projects import write_file

RULES = {
    "fr": "nplurals=2; plural=(n > 1);",
    "pl": "nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);",
}
PACKAGES = {name: Path(find_spec(name).origin).parent for name in ("django", "allauth")}
REAL_CATALOGS = [
    (locale, folder / locale / "LC_MESSAGES/django.po")
    for folder in (PACKAGES["django"] / "conf/locale", PACKAGES["allauth"] / "locale")
    for locale in ("fr", "pl", "ar", "ja")
]


def catalog_path(locale):
    return Path("locales", locale, "LC_MESSAGES/messages.po").resolve()


def header(locale="fr", charset="UTF-8"):
    rule = RULES.get(locale[:2], "nplurals=2; plural=(n != 1);")
    fields = f'"Content-Type: text/plain; charset={charset}\\n"\n"Plural-Forms: {rule}\\n"\n'
    return f'msgid ""\nmsgstr ""\n{fields}'


def quoted(text):
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def entry(source, translation, comment=""):
    """With a pair for `source`, `translation` holds the plural forms."""
    if isinstance(source, str):
        lines = [f"msgid {quoted(source)}", f"msgstr {quoted(translation)}"]
    else:
        lines = [f"msgid {quoted(source[0])}", f"msgid_plural {quoted(source[1])}"]
        lines += [f"msgstr[{index}] {quoted(form)}" for index, form in enumerate(translation)]
    return "\n".join(filter(None, [comment, *lines])) + "\n"


def write_catalog(locale, *entries):
    return write_file(catalog_path(locale), "\n".join([header(locale), *entries]))


def read_catalog(locale):
    path = catalog_path(locale)
    return Catalog(path.read_bytes(), path, locale)


def msgfmt_errors(path):
    """Without their places. Django ships French with one: three forms, under a rule of two."""
    command = [find("msgfmt"), "--check", "--output-file=-", path]
    result = subprocess.run(command, capture_output=True, check=False)
    return re.sub(r"\S+\.po(:\d+)?", "", result.stderr.decode()) if result.returncode else ""
