"""What rewording and translating in place do to a catalog."""

from pathlib import Path

import pytest

from courriel.editing.catalogs import carried_over, translated
from courriel.errors import TemplateError
from courriel.i18n.catalogs import Catalog
from courriel.i18n.source import Source
from courriel.project.files import Files
from courriel.settings import Settings
from courriel.translating.strings import Strings
from tests.support.projects import write_mail
from tests.support.rendering import HEADER, document

OLD = '#: templates/hello/body.txt:1\nmsgid "Old"\nmsgstr "Vieux"\n'
FUZZY = '#, fuzzy\n#| msgid "Old"\nmsgid "New"\nmsgstr "Vieux"\n'


def catalog_and_strings(entries, text):
    write_mail(body=document(), text=text)
    return Catalog((HEADER + entries).encode(), Path("fr.po"), "fr"), Strings(Settings(), Files())


def test_a_translation_stays_to_review_and_is_whole_again_with_its_old_words():
    catalog, strings = catalog_and_strings(OLD, '{{ _("New") }}')
    reworded = carried_over(catalog, strings, Source("Old"), Source("New")).decode()
    assert reworded == f"{HEADER}#: templates/hello/body.txt:1\n{FUZZY}"

    catalog, strings = catalog_and_strings(reworded.removeprefix(HEADER), '{{ _("Old") }}')
    assert carried_over(catalog, strings, Source("New"), Source("Old")).decode() == HEADER + OLD


def test_a_string_that_is_still_used_keeps_its_translation_and_going_back_leaves_no_trace():
    catalog, strings = catalog_and_strings(OLD, '{{ _("Old") }}\n{{ _("New") }}')
    reworded = carried_over(catalog, strings, Source("Old"), Source("New")).decode()
    assert reworded == f"{HEADER}{OLD}\n#: templates/hello/body.txt:2\n{FUZZY}"

    catalog, strings = catalog_and_strings(reworded.removeprefix(HEADER), '{{ _("Old") }}')
    assert carried_over(catalog, strings, Source("New"), Source("Old")).decode() == HEADER + OLD


@pytest.mark.parametrize("prefix", ["", "#~ "])
def test_words_that_have_a_translation_of_their_own_get_that_one(prefix):
    known = f'\n{prefix}msgid "New"\n{prefix}msgstr "Neuf"\n'
    catalog, strings = catalog_and_strings(OLD + known, '{{ _("New") }}')
    data = carried_over(catalog, strings, Source("Old"), Source("New"))
    assert Catalog(data, catalog.path, "fr").find(Source("New")).translations == ("Neuf",)


@pytest.mark.parametrize("location", ["", "#: shop/views.py:3\n"])
def test_an_entry_that_an_app_may_use_is_kept(location):
    entry = f'{location}msgid "Old"\nmsgstr "Vieux"\n'
    catalog, strings = catalog_and_strings(entry, '{{ _("New") }}')
    reworded = carried_over(catalog, strings, Source("Old"), Source("New")).decode()
    assert reworded == f"{HEADER}{entry}\n#: templates/hello/body.txt:1\n{FUZZY}"


def test_a_translation_needs_its_placeholders():
    catalog, strings = catalog_and_strings("", '{{ _("Hi %(name)s", name=name) }}')
    source = Source("Hi %(name)s")
    with pytest.raises(TemplateError, match="changed meanwhile"):
        translated(catalog, strings, Source("Gone"), ["Parti"])
    assert b'msgstr "%(name)s, 5 %%"' in translated(catalog, strings, source, ["{name}, 5 %"])
    assert '"%(name)s\xa0!"' in translated(catalog, strings, source, ["{name} !"]).decode()
    with pytest.raises(TemplateError, match=r"incomplete.*\{name\}"):
        translated(catalog, strings, source, ["Salut {nom}"])
