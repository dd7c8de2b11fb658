"""Jinja's own filters, made to respect `None` and the render's limits."""

from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any

from jinja2.filters import FILTERS, make_attrgetter

from courriel.rendering.limits import refuse_huge_call
from courriel.rendering.printing import as_text
from courriel.rendering.state import current

Filter = Callable[..., Any]

# These call str() on their value, which would spell out None.
_ON_TEXT = {
    *("capitalize", "center", "e", "escape", "forceescape", "indent", "lower", "replace", "safe"),
    *("string", "striptags", "title", "trim", "truncate", "upper", "urlencode", "urlize"),
    *("wordcount", "wordwrap"),
}
_GROWING = {
    *("batch", "center", "format", "indent", "join", "replace", "round", "slice", "tojson"),
    "wordwrap",
}


def builtin_filters(*, html: bool) -> dict[str, Filter]:
    filters = {name: _guarded(name, function) for name, function in FILTERS.items()}
    if not html:
        # Escaping follows the output, also in a partial that was written for HTML.
        filters |= dict.fromkeys(("e", "escape", "forceescape"), as_text)
    return filters


def _guarded(name: str, function: Filter) -> Filter:
    position = 1 if hasattr(function, "jinja_pass_arg") else 0

    @wraps(function)
    def apply(*args: Any, **kwargs: Any) -> Any:
        passed, value, options = args[:position], args[position], args[position + 1 :]
        if value is None and name in _ON_TEXT:
            value = ""
        elif name == "join":
            value = list(_present(passed[0].environment, value, kwargs.pop("attribute", None)))
        elif name == "format":
            options = tuple("" if option is None else option for option in options)
            kwargs = {key: "" if option is None else option for key, option in kwargs.items()}
        if name in _GROWING:
            refuse_huge_call(name, [value, *options, *kwargs.values()])
        result = function(*passed, value, *options, **kwargs)
        budget = current.get().budget
        budget.charge_for(result)
        return result

    return apply


def _present(environment: Any, items: Any, attribute: str | None) -> Iterator[Any]:
    """The items to join, so that a missing middle name leaves no gap."""
    budget = current.get().budget
    for item in map(make_attrgetter(environment, attribute), items):
        budget.charge_for(item)
        if item is not None:
            yield item
