"""The filters that write numbers and dates as the render's locale does."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Context, Decimal, InvalidOperation, localcontext
from functools import lru_cache, wraps
from typing import Any

from babel import Locale, dates, numbers
from jinja2 import Undefined

from courriel.english import English
from courriel.errors import TemplateError, did_you_mean
from courriel.rendering.jinja.failures import UnsuitableValueError
from courriel.rendering.state import current

_NAMED_FORMATS = ("short", "medium", "long", "full")
_DATE_LETTERS, _TIME_LETTERS = "GyQqMLwdEec", "abBhHKkmsSzZOvVxX"
# Babel rounds a half to the even digit; on a bill, 0.125 is 0.13.
_ROUNDING = Context(rounding=ROUND_HALF_UP, prec=40)
_EXAMPLE = Decimal(1234567)
_APOSTROPHE = "\x07"  # Babel is given this in place of an apostrophe


def _blank_for_none(format_value: Callable[..., str]) -> Callable[..., str]:
    @wraps(format_value)
    def apply(value: Any, *args: Any, **kwargs: Any) -> str:
        if isinstance(value, Undefined):
            value._fail_with_undefined_error()
        return "" if value is None or value == "" else format_value(value, *args, **kwargs)

    return apply


def _format_number(formatter: Callable[..., str], value: Any, *options: str | None) -> str:
    return _formatted(formatter, str(value), options, current.get().translator.formats)


@lru_cache(maxsize=8192)  # Babel is slow, and the text part repeats the HTML's numbers
def _formatted(
    formatter: Callable[..., str], value: str, options: tuple[str | None, ...], locale: Locale
) -> str:
    number, locale = _decimal(value), _with_apostrophes_kept(locale)
    with localcontext(_ROUNDING):
        text = formatter(number, *options, locale=locale)
        if not re.search("[1-9]", text):  # -0.001 is not "-0.00"
            text = formatter(abs(number), *options, locale=locale)
    return text.replace(_APOSTROPHE, "'")


class _SwissLocale(Locale):
    """Babel takes the apostrophes in 1'234'567 for a pattern's quotes, and drops them."""

    @property
    def number_symbols(self) -> Any:
        return {"latn": {**super().number_symbols["latn"], "group": _APOSTROPHE}}


@lru_cache(maxsize=256)
def _with_apostrophes_kept(locale: Locale) -> Locale:
    return _SwissLocale.parse(str(locale)) if numbers.get_group_symbol(locale) == "'" else locale


def _decimal(value: str) -> Decimal:
    try:
        number = Decimal(value)
    except InvalidOperation:
        number = Decimal("NaN")
    if not number.is_finite() or number.adjusted() > 25:
        raise UnsuitableValueError(
            English("%(value)r is not a number", value=value),
            hint=English("Pass a number, or text as '12.50'."),
        )
    return number


def _number_pattern(format: object) -> str | None:
    if format is None or (isinstance(format, str) and re.search("[0#@]", format)):
        return format
    raise TemplateError(
        English("%(format)r is not a number's format", format=format),
        hint=English("Write it as '#,##0.00'."),
    )


def currency(value: Any, code: str, format: str | None = None) -> str:
    code = str(code).upper()  # payment APIs write "eur"
    if not (len(code) == 3 and code.isascii() and code.isalpha()):
        raise UnsuitableValueError(
            English("%(code)r is not a currency code such as 'EUR'", code=code)
        )
    if format:
        return _format_number(numbers.format_currency, value, code, _number_pattern(format))
    return _price(str(value), code, current.get().translator.formats)


@lru_cache(maxsize=8192)  # A shop has few prices, and the text part repeats those of the HTML.
def _price(value: str, code: str, locale: Locale) -> str:
    if style := _money_style(code, locale):
        return style.apply(_decimal(value))
    return _formatted(numbers.format_currency, value, (code,), locale)


@dataclass(frozen=True)
class _MoneyStyle:
    """How a locale writes a currency. Babel works it out for each price, at ten times the cost."""

    smallest: Decimal
    signs: dict[int, str]
    """What the locale writes in place of Python's `,` and `.`."""
    around: list[list[str]]
    """What stands before and after the digits: of a positive amount, then of a negative one."""

    def apply(self, amount: Decimal) -> str:
        rounded = _ROUNDING.quantize(amount, self.smallest)
        before, after = self.around[rounded < 0]
        return before + f"{rounded.copy_abs():,f}".translate(self.signs) + after


@lru_cache(maxsize=256)
def _money_style(code: str, locale: Locale) -> _MoneyStyle | None:
    """Learnt from an amount that Babel writes. `None` where digits are not grouped in threes."""
    smallest = numbers.get_decimal_quantum(numbers.get_currency_precision(code))
    signs = {
        ord(","): numbers.get_group_symbol(locale),
        ord("."): numbers.get_decimal_symbol(locale),
    }
    digits = f"{_ROUNDING.quantize(_EXAMPLE, smallest):,f}".translate(signs)
    around = [
        _formatted(numbers.format_currency, f"{sign}{_EXAMPLE}", (code,), locale).split(digits)
        for sign in "+-"
    ]
    return _MoneyStyle(smallest, signs, around) if all(len(each) == 2 for each in around) else None


def number(value: Any, format: str | None = None) -> str:
    return _format_number(numbers.format_decimal, value, _number_pattern(format))


def percent(value: Any, format: str | None = None) -> str:
    # Babel's default would print a 5.5% tax as 6%.
    usual = current.get().translator.formats.percent_formats[None].pattern
    return _format_number(
        numbers.format_percent, value, _number_pattern(format) or usual.replace("0", "0.##")
    )


def _moment(value: Any) -> date | time:
    """A datetime in the render's zone, where a naive one already is; or a bare date or time."""
    if isinstance(value, str):
        value = _parse_iso(value.strip())
    if isinstance(value, datetime):
        zone = current.get().timezone
        return value.astimezone(zone) if value.tzinfo else value.replace(tzinfo=zone)
    if isinstance(value, date | time):
        return value
    raise UnsuitableValueError(
        English("%(value)r is not a date or a time", value=value),
        hint=English("Pass a date, a datetime, or ISO 8601 text such as '2027-03-01T14:30:00Z'."),
    )


def _parse_iso(text: str) -> object:
    for kind in (date, datetime, time) if ":" in text else (date, datetime):
        try:
            return kind.fromisoformat(text)
        except ValueError:
            continue
    return text


def _pattern(format: str, letters: str) -> str:
    """Babel reads a misspelt name, or another library's pattern, as CLDR, and prints nonsense."""
    if format in _NAMED_FORMATS:
        return format
    used = set(re.findall(r"[A-Za-z%]", re.sub(r"'[^']*'", "", format)))
    if used - {*letters, *("Y" if "w" in used else "")}:  # Y is the year of the week
        raise TemplateError(
            English("%(format)r is not a format for this filter", format=format),
            hint=did_you_mean(format, _NAMED_FORMATS)
            or English(
                "Use 'long', or a CLDR pattern such as 'dd/MM/y' or 'HH:mm' (not strftime's)."
            ),
        )
    return format


def _day(value: Any) -> date:
    moment = _moment(value)
    if isinstance(moment, time):
        raise UnsuitableValueError(
            English("%(value)r is a time with no date", value=value),
            hint=English("Use the time filter."),
        )
    return moment


def format_date(value: Any, format: str = "medium") -> str:
    moment = _day(value)
    day = moment.date() if isinstance(moment, datetime) else moment
    return _written_day(day, format, current.get().translator.formats)


@lru_cache(maxsize=1024)  # Babel is slow, and most mails of one day show the same few dates
def _written_day(day: date, format: str, locale: Locale) -> str:
    return dates.format_date(day, _pattern(format, _DATE_LETTERS), locale)


def format_time(value: Any, format: str = "short") -> str:
    moment, state = _moment(value), current.get()
    if not isinstance(moment, datetime | time):
        raise UnsuitableValueError(
            English("%(value)r is a date with no time", value=value),
            hint=English("Use the date filter."),
        )
    zone = moment.tzinfo or state.timezone
    return dates.format_time(
        moment, _pattern(format, _TIME_LETTERS), zone, state.translator.formats
    )


def format_datetime(value: Any, format: str = "medium") -> str:
    moment, state = _day(value), current.get()
    if not isinstance(moment, datetime):
        return format_date(moment, format)
    return dates.format_datetime(
        moment,
        _pattern(format, _DATE_LETTERS + _TIME_LETTERS),
        state.timezone,
        state.translator.formats,
    )


FORMAT_FILTERS = {
    "currency": _blank_for_none(currency),
    "number": _blank_for_none(number),
    "percent": _blank_for_none(percent),
    "date": _blank_for_none(format_date),
    "time": _blank_for_none(format_time),
    "datetime": _blank_for_none(format_datetime),
}
