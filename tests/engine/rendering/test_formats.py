from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from babel import Locale, localedata
from babel.numbers import format_currency
from hypothesis import given
from hypothesis import strategies as st

from courriel.errors import TemplateError
from courriel.rendering.jinja.formats import _formatted, _money_style
from tests.support.rendering import render, write_catalog


@pytest.mark.parametrize(
    ("source", "value", "locale", "expected"),
    [
        ("currency('EUR')", 1234.5, "en", "€1,234.50"),
        ("currency('eur')", "1234.5", "fr", "1\u202f234,50\u00a0€"),
        ("currency('CAD')", Decimal(5), "fr-CA", "5,00\u00a0$"),
        ("currency('EUR')", 0.125, "en", "€0.13"),
        ("currency('EUR')", 0, "de", "€0.00"),
        ("currency('EUR')", -0.001, "en", "€0.00"),
        ("currency('JPY')", 1200, "en", "¥1,200"),
        ("number", 1234567.5, "fr", "1\u202f234\u202f567,5"),
        ("percent", 0.2, "en", "20%"),
        ("percent", 0.055, "fr", "5,5\u00a0%"),
        ("percent", 1 / 3, "en", "33.33%"),
        ("date('long')", date(2027, 3, 1), "fr", "1 mars 2027"),
        ("date('long')", "2027-03-01", "en_GB", "1 March 2027"),
        ("date('long')", "2027-03-01T23:30:00Z", "en", "March 2, 2027"),
        ("date('d MMM')", "2027-03-01", "en", "1 Mar"),
        ("time('short')", datetime(2027, 7, 1, 14, 30), "fr", "14:30"),
        ("time('short')", datetime(2027, 7, 1, 14, 30, tzinfo=UTC), "fr", "16:30"),
        ("time('short')", "2027-01-01T14:30:00-05:00", "fr", "20:30"),
        ("time('short')", "14:30", "fr", "14:30"),
        ("datetime('medium')", "2027-03-01 14:30", "fr", "1 mars 2027, 14:30:00"),
        ("datetime('long')", "2027-03-01", "fr", "1 mars 2027"),
    ],
)
def test_filters_follow_the_locale_and_the_time_zone(source, value, locale, expected):
    write_catalog("fr", {"Hello": "Bonjour"})
    text = f"{{{{ x|{source} }}}}"
    assert render({"x": value}, text=text, locale=locale, timezone="Europe/Paris").text == expected


@pytest.mark.parametrize(
    ("source", "value", "expected"),
    [
        ("currency('EUR')", "12,50", "'12,50' is not a number"),
        ("number", float("nan"), "is not a number"),
        ("currency('€')", 1, "not a currency code"),
        ("date", "01/03/2027", "ISO 8601"),
        ("date('%d/%m')", "2027-03-01", "strftime"),
        ("date('DD/MM/YYYY')", "2027-03-01", "'dd/MM/y'"),
        ("date('d MMMM YYYY')", "2027-03-01", "'dd/MM/y'"),
        ("date('dd/mm/yyyy')", "2027-03-01", "'dd/MM/y'"),
        ("time('H:i')", "14:30", "'HH:mm'"),
        ("currency('EUR', 'long')", 1, "not a number's format"),
        ("number(2)", 1, "not a number's format"),
        ("date('lnog')", "2027-03-01", "Did you mean 'long'?"),
        ("date", "14:30", "a time with no date"),
        ("time", "2027-03-01", "a date with no time"),
    ],
)
def test_a_value_that_cannot_be_formatted_is_an_error(source, value, expected):
    with pytest.raises(TemplateError, match=r"body.mjml:2: ") as caught:
        render({"x": value}, text=f"{{{{ x|{source} }}}}")
    assert expected in str(caught.value)


@given(
    st.decimals(-(10**9), 10**9, places=3),
    st.sampled_from(["EUR", "USD", "JPY", "KWD", "CHF", "XYZ"]),
    st.sampled_from(sorted(localedata.locale_identifiers())).map(Locale.parse),
)
def test_our_quicker_currency_format_is_babels(amount, code, locale):
    style = _money_style(code, locale)
    assert bool(style) == (locale.currency_formats["standard"].grouping == (3, 3))
    if style:
        assert style.apply(amount) == _formatted(format_currency, str(amount), (code,), locale)


@pytest.mark.parametrize(
    ("locale", "expected"),
    [("en_IN", "€12,34,567.00 12,34,567"), ("en_CH", "1'234'567.00 1'234'567")],
)
def test_millions_are_grouped_as_the_locale_does(locale, expected):
    mail = render({"x": 1234567}, locale=locale, text="{{ x|currency('EUR') }} {{ x|number }}")
    assert mail.text.replace("’", "'").endswith(expected)


def test_an_unknown_time_zone_is_an_error():
    with pytest.raises(TemplateError, match="'Paris' is not a time zone"):
        render(timezone="Paris")
