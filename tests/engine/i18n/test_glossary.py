from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courriel.checks.translations import translation_findings
from courriel.errors import TemplateError
from courriel.i18n.source import Source
from courriel.project.files import Files
from courriel.settings import Settings
from courriel.translating.glossary import Glossary, Term
from courriel.translating.terms import glossary_faults
from tests.support.catalogs import entry, write_catalog
from tests.support.projects import write_file, write_mail

TERMS = """term,never translate,fr,de,pl,ru,ar,ja,tr
order,,commande | achat,Bestellung,zamówienie,заказ,الطلب,注文,sipariş
in order to
parcel,,,Paket,paczka,посылка
book,,,Buch
sign in,,se connecter,anmelden,,,,ログインする
key,,,,,,مفتاح
delivery,,livraison,,,,,,ileti
Slack,yes
"""
CLEAN = 'term,never translate,note,fr\norder,,"To buy, not to sort",commande\nAcme,yes,,\n'


def read(text):
    return Glossary(text.encode() if isinstance(text, str) else text, Path("glossary.csv"))


@pytest.mark.parametrize(
    ("locale", "source", "translation", "departs"),
    [
        ("fr", "Your Orders", "Vos COMMANDES", False),
        ("fr", "Your order", "Votre achat", False),
        ("fr", "Your order", "Votre demande", True),
        ("fr_CA", "Your orders", "Vos ordres", True),
        ("fr", "Two deliveries", "Deux envois", True),
        ("fr", "In order to pay", "Pour payer", False),
        ("fr", "A border", "Un bord", False),
        ("fr", '<a href="/order">%(order)s</a> https://a.example/order', "Voir", False),
        ("fr", "Sign in", "Connectez-vous", False),
        ("fr", "Sign. In a moment", "Signez", False),
        ("fr", "Please sign", "Signez", False),
        ("fr", "Your parcel", "Votre colis", False),
        ("de", "Your order number", "Ihre Bestellnummer", False),
        ("de", "Books", "Bücher", False),
        ("de", "Sign in", "Melden Sie sich an", False),
        ("de", "Sign-in", "Einloggen", True),
        ("pl", "Five parcels", "Pięć paczek", False),
        ("pl", "About your order", "O zamówieniu", False),
        ("ru", "No parcels", "Нет посылок", False),
        ("ru", "Your order", "Ваша покупка", True),
        ("ar", "Your order", "طلبك", False),
        ("ar", "Keys", "مفاتيح", False),
        ("ja", "Sign in", "ログインしてください", False),
        ("ja", "Your order", "ご購入", True),
        ("tr", "Delivery", "İLETİLER", False),
        ("pl", "On Slack", "Na Slacku", False),
        ("fr", "On Slack", "Sur Mou", True),
        ("fr", "Some slack", "Du mou", False),
    ],
)
def test_a_departure_is_told_from_an_inflection(locale, source, translation, departs):
    assert any(glossary_faults(read(TERMS), Source(source), [translation], locale)) is departs


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "sep=;\nOur terms;;\n\nTerm ;Never-Translate;Notes;Français;Owner\n"
        "order;no;To buy, not to sort; commande ;Sales\n;;;\nAcme;TRUE\n",
        "\tFrench\tterm\tnote\tdo not translate\n"
        "\tcommande\torder\tTo buy, not to sort\n\t\tAcme\t\tx",
        CLEAN + CLEAN,
    ],
)
def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_terms(text):
    assert read(text).terms == read(CLEAN).terms


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("order,commande\n", ":1: no column is headed 'term'"),
        ("term,fr\norder,commande, achat\n", ":2: this row has more cells"),
        ('term,fr\n"order,commande\nitem,article\n', ":2: a quote is misplaced"),
        ("term,fr,French\n", ":1: two columns are for 'fr'"),
        ("term,never translate\nAcme,maybe\n", ":2: the column 'never translate' has 'maybe'"),
        ("term,fr\ntea,thé\n".encode("cp1252"), ":2: the file is not UTF-8"),
        (b"a" * 2**21, "over 1 MB"),
    ],
    ids=range(7),
)
def test_a_file_that_could_be_misread_is_refused_with_its_cause(data, cause):
    with pytest.raises(TemplateError, match=cause):
        read(data)


def test_an_edit_keeps_the_files_layout_and_runs_no_formula():
    glossary = read("Our terms\r\nTerm;Owner;fr\r\norder;Sales;commande\r\nitem;;article\r\n")
    new = Term("order", {"fr": "=achat", "de": "Auftrag"})
    assert glossary.data_with(glossary.terms[new.key], new) == (
        b"Our terms\r\nTerm;Owner;fr;de\r\norder;Sales;'=achat;Auftrag\r\nitem;;article\r\n"
    )


CELLS = st.text("aé,;\"'=- |\u00a0", min_size=1).map(lambda text: " ".join(f"{text}z".split()))


@given(st.sampled_from(["", CLEAN, "term;fr\n", "term\n"]), CELLS, CELLS, CELLS, st.booleans())
def test_a_term_is_read_back_as_it_was_written(before, text, translation, note, is_name):
    term = Term(text, {"de": translation}, is_name, note)
    after = read(read(before).data_with(None, term))
    assert after.terms == {**read(before).terms, term.key: term}
    assert read(after.data_with(term, None)).terms == read(before).terms


@pytest.mark.parametrize(("text", "id"), [(CLEAN, "glossary-term"), ("order", "broken-glossary")])
def test_check_warns_of_a_departure_and_of_a_broken_file(text, id):
    write_file("locales/glossary.csv", text)
    write_catalog("fr", entry("Your order", "Votre achat"))
    path = write_mail(text='{{ _("Your order") }}') / "body.txt"
    found = translation_findings(Settings(), [path], Files())
    assert [(finding.id, finding.level) for finding in found] == [(id, "warning")]


def test_a_term_that_is_listed_twice_may_be_translated_either_way():
    glossary = read("term,note,fr,de\norder,A sale,commande,\nOrder,Or a cart,achat,Auftrag")
    translations = {"fr": "commande | achat", "de": "Auftrag"}
    assert list(glossary.terms.values()) == [Term("order", translations, False, "A sale Or a cart")]
