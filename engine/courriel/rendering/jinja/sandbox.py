"""The Jinja environment of one kind of output: how it prints, translates and loops."""

from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from enum import Enum
from typing import Any

from jinja2 import BaseLoader, TemplateNotFound, Undefined, pass_context, pass_eval_context
from jinja2.runtime import BlockReference, Context, Macro
from markupsafe import Markup, escape

from courriel.errors import TemplateError
from courriel.html import link_targets
from courriel.i18n.source import Source
from courriel.rendering.jinja.access import GuardedEnvironment
from courriel.rendering.jinja.failures import IncludeNotFound, Missing
from courriel.rendering.jinja.filters import builtin_filters
from courriel.rendering.jinja.formats import FORMAT_FILTERS
from courriel.rendering.jinja.printing import LINE_BREAK, as_subject_text, as_text
from courriel.rendering.jinja.tag_lines import drop_tag_lines
from courriel.rendering.mjml.links import empty_link_error
from courriel.rendering.outline import included_name
from courriel.rendering.state import current


class MailPart(Enum):
    """The three kinds of output, each with the file that it starts from."""

    SUBJECT = "subject.txt"
    HTML = "body.mjml"
    TEXT = "body.txt"


class Sandbox(GuardedEnvironment):
    def __init__(self, part: MailPart, loader: BaseLoader, values: Mapping[str, Any]) -> None:
        self.part = part
        self._as_text = as_subject_text if part is MailPart.SUBJECT else as_text
        super().__init__(
            loader=loader,
            autoescape=part is MailPart.HTML,
            undefined=Missing,
            finalize=self._print,
            cache_size=0,  # the loader caches by content
            optimized=False,  # constant folding would run template code outside the limits
        )
        del self.globals["lipsum"]
        self.globals.update(values)
        self.filters = builtin_filters(html=part is MailPart.HTML) | FORMAT_FILTERS
        # For rewrite.py. With a space in their names, templates cannot spell them; as
        # they take the context, Jinja does not run them while it compiles.
        self.filters |= {
            "translate string": self._translate,
            "include file": self._include,
            "called method": pass_context(lambda _, obj, name: self.method(obj, name)),
            "tested attribute": pass_context(lambda _, obj, name: self.key_or_method(obj, name)),
            "meter loop": _meter_loop,
            "meter text": _meter_text,
        }

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        return self.globals  # Jinja would build a map for each include, which the loader ignores

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        result = super().call(context, function, *args, **kwargs)
        if self.part is not MailPart.TEXT:
            return result
        if isinstance(function, BlockReference):  # `super()`, whose own line has its end
            return drop_tag_lines(result).removesuffix("\n")
        return drop_tag_lines(result) if isinstance(function, Macro) else result

    @pass_eval_context  # or Jinja would escape a constant first, and print `none` as "None"
    def _print(self, _eval_context: object, value: Any) -> str:
        is_clean = type(value) in (str, Markup) and value.isprintable()  # as nearly all values are
        text: str = value if is_clean else self._as_text(value)
        current.get().budget.charge(len(text))
        return text

    @pass_context
    def _include(self, _context: Context, path: str, holder: str, with_locals: Context) -> str:
        """An `mj-include`, which sees the same variables as an `{% include %}` in its place."""
        name = included_name(holder, path)
        try:
            template = self.get_template(name)
        except TemplateNotFound:
            raise IncludeNotFound(name) from None
        return Markup(template.render(with_locals.get_all()))

    @pass_context
    def _translate(
        self, context: Context, parts: tuple[Any, ...], literal: bool, count: Any, /, **values: Any
    ) -> str:
        if not literal:
            parts = (self._as_text(parts[0]), *(part and str(part) for part in parts[1:]))
        source = Source(*parts)
        if source.plural is not None:
            values.setdefault("num", count)
        # Only a string that the template spells out may hold tags.
        html = literal and context.eval_ctx.autoescape
        for name, value in values.items():
            values[name] = escape(self._as_text(value)) if html else self._as_text(value)
        if html and values and "href" in source.singular:
            _refuse_empty_link(source.singular, values)
        text = current.get().translator.translate(source, values, count=count, html=html)
        if self.part is MailPart.SUBJECT:
            return LINE_BREAK.sub(" ", text)
        return Markup(text) if html else text


def _refuse_empty_link(string: str, values: Mapping[str, str]) -> None:
    blanks = {f"%({name})s" for name, text in values.items() if not text.strip()}
    if blanks and not blanks.isdisjoint(link_targets(string)):
        raise empty_link_error()


@pass_context
def _meter_loop(_context: Context, items: Iterable[Any], cost: int) -> Iterator[Any]:
    charge = current.get().budget.charge
    if not isinstance(items, Iterable | Undefined) and hasattr(items, "all"):
        raise TemplateError(f"cannot loop over a {type(items).__name__}", hint="Add .all().")
    for item in () if items is None else items:
        charge(cost)
        yield item


@pass_context
def _meter_text(_context: Context, value: Any) -> str:
    text = as_text(value)
    current.get().budget.charge(len(text))
    return text
