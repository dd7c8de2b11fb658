"""Jinja's own filters, made to respect `None`, escaping and the render's limits."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial, wraps
from typing import Any

from jinja2 import pass_eval_context
from jinja2.filters import FILTERS, make_attrgetter, sync_do_join
from jinja2.nodes import EvalContext
from markupsafe import Markup, escape

from courriel.rendering import limits
from courriel.rendering.jinja.printing import as_text, blank_for_none
from courriel.rendering.state import current

Filter = Callable[..., Any]

RICH_TEXT_FILTERS = ("markdown", "sanitize")

# These look at characters, so they must see "é" and "'", not the entities that stand for them.
_ON_CHARACTERS = {
    *("capitalize", "center", "lower", "replace", "title", "truncate", "upper", "urlencode"),
    *("wordcount", "wordwrap"),
}
# These call str() on their value, which would spell out None.
_ON_TEXT = _ON_CHARACTERS | {
    *("e", "escape", "forceescape", "indent", "safe", "string", "striptags", "trim", "urlize")
}


def builtin_filters(*, html: bool) -> dict[str, Filter]:
    filters: dict[str, Any] = FILTERS | {"join": _join, "format": _format}
    filters |= {name: partial(_rich_text, name, html) for name in RICH_TEXT_FILTERS}
    if not html:
        # Escaping follows the output, also in a partial that was written for HTML.
        filters |= dict.fromkeys(("e", "escape", "forceescape"), as_text)
    return {name: _guarded(name, function) for name, function in filters.items()}


def _guarded(name: str, function: Filter) -> Filter:
    position = 1 if hasattr(function, "jinja_pass_arg") else 0

    @wraps(function)
    def apply(*args: Any, **kwargs: Any) -> Any:
        passed, value, options = args[:position], args[position], args[position + 1 :]
        if name in _ON_TEXT and (value is None or isinstance(value, Mapping)):
            value = blank_for_none(value)
        is_escaped_text = name in _ON_CHARACTERS and _is_escaped_text(value)
        if is_escaped_text:
            value = value.unescape()
        limits.refuse_huge_call(name, value, [*options, *kwargs.values()])
        result = function(*passed, value, *options, **kwargs)
        current.get().budget.charge_for(result)
        return escape(result) if is_escaped_text and isinstance(result, str) else result

    return apply


def _is_escaped_text(value: object) -> bool:
    """Whether it is markup with no tag and no attribute, as most translations are."""
    return isinstance(value, Markup) and "<" not in value and '"' not in value


def _rich_text(name: str, html: bool, value: Any) -> str:
    from courriel.rendering.rich_text import rich_text  # imported here, as few mails need it

    text, is_markdown = as_text(value), name == "markdown"
    source = text.unescape() if is_markdown and isinstance(text, Markup) else str(text)
    result = rich_text(source, is_markdown=is_markdown, as_html=html)
    return Markup(result) if html else result


@pass_eval_context
def _join(context: EvalContext, items: Iterable[Any], d: str = "", attribute: Any = None) -> str:
    """Leave out the items that are `None`, so that a missing middle name leaves no gap."""
    values = map(make_attrgetter(context.environment, attribute), items)
    return sync_do_join(context, _charged(values, len(str(d))), d)


def _charged(values: Iterable[Any], separator: int) -> Iterator[Any]:
    budget = current.get().budget
    for value in values:
        budget.charge(separator)
        budget.charge_for(value)
        if value is not None:
            yield value


def _format(value: Any, *args: Any, **kwargs: Any) -> Any:
    limits.refuse_wide_percent_format(str(value))
    return FILTERS["format"](value, *blank_for_none(args), **blank_for_none(kwargs))
