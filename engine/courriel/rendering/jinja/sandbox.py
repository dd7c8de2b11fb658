"""The Jinja environment of one kind of output: how it prints, translates and loops."""

from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from enum import Enum
from typing import Any

from jinja2 import BaseLoader, TemplateNotFound, Undefined, pass_context
from jinja2.runtime import BlockReference, Context, LoopContext, Macro
from markupsafe import Markup, escape

from courriel.english import English
from courriel.errors import TemplateError
from courriel.html import link_targets
from courriel.i18n.source import Source
from courriel.i18n.translator import Translator
from courriel.project.mails import SUBJECT_FILE, TEXT_FILE, BodyFormat
from courriel.rendering.jinja.access import GuardedEnvironment
from courriel.rendering.jinja.failures import IncludeNotFound, Missing
from courriel.rendering.jinja.filters import Filter, builtin_filters
from courriel.rendering.jinja.formats import FORMAT_FILTERS
from courriel.rendering.jinja.generator import QuickGenerator
from courriel.rendering.jinja.printing import LINE_BREAK, as_subject_text, as_text
from courriel.rendering.jinja.tag_lines import drop_tag_lines
from courriel.rendering.markdown_values import as_value, marked, written
from courriel.rendering.mjml.links import empty_link_error
from courriel.rendering.outline import included_name
from courriel.rendering.places import (
    Place,
    as_css,
    as_part_of_css,
    may_stand_in_tag,
    value_in_tag_error,
)
from courriel.rendering.state import current

_MAX_FIXED_STRINGS = 4096


class MailPart(Enum):
    """The kinds of output, each with the file that it starts from."""

    SUBJECT = SUBJECT_FILE
    MJML = BodyFormat.MJML.value
    HTML = BodyFormat.HTML.value
    MARKDOWN = BodyFormat.MARKDOWN.value
    TEXT = TEXT_FILE

    @property
    def is_escaped(self) -> bool:
        return self not in (MailPart.SUBJECT, MailPart.TEXT)

    @property
    def minds_lines(self) -> bool:
        """Whether a blank line shows in the mail, so that Jinja's tags must leave none."""
        return self in (MailPart.MARKDOWN, MailPart.TEXT)


class Sandbox(GuardedEnvironment):
    code_generator_class = QuickGenerator

    def __init__(
        self,
        part: MailPart,
        loader: BaseLoader,
        values: Mapping[str, Any],
        app_filters: Mapping[str, Filter],
    ) -> None:
        self.part = part
        self._minds_lines = part.minds_lines
        self._is_markdown, self._is_subject = part is MailPart.MARKDOWN, part is MailPart.SUBJECT
        self._as_text = as_subject_text if self._is_subject else as_text
        super().__init__(
            loader=loader,
            autoescape=part.is_escaped,
            undefined=Missing,
            # It takes the context, or Jinja would print constants itself, and `none` as "None".
            finalize=pass_context(lambda _, value: self.printed(value)),
            cache_size=0,  # the loader caches by content
            optimized=False,  # constant folding would run template code outside the limits
        )
        del self.globals["lipsum"]
        self.globals.update(values)
        self.filters = {**builtin_filters(html=part.is_escaped), **FORMAT_FILTERS, **app_filters}
        # rewrite.py inserts these. Their names hold a space, so no other filter can clash.
        # They take the context, so that Jinja does not run them while it compiles.
        self.filters |= {
            "translate string": self._translate,
            "translate fixed string": self._translate_fixed,
            "include file": self._include,
            "called method": pass_context(lambda _, obj, name: self.method(obj, name)),
            "tested attribute": pass_context(lambda _, obj, name: self.key_or_method(obj, name)),
            "meter loop": _meter_loop,
            "meter text": _meter_text,
            "print value": pass_context(lambda _, value: escape(self.printed(value))),
            "written markdown": pass_context(lambda _, text: written(drop_tag_lines(text))),
            "guard in tag": _guard_in_tag,
            "guard in CSS": _guard_in_css,
            "enter CSS": pass_context(
                lambda _, in_sheet: current.get().css_around.append(in_sheet)
            ),
            "leave CSS": pass_context(lambda _, __: current.get().css_around.pop()),
            "link address": _link_address,
        }

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        return self.globals  # Jinja would build a map for each include, which the loader ignores

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        result = super().call(context, function, *args, **kwargs)
        if not self._minds_lines or not isinstance(function, (BlockReference, Macro, LoopContext)):
            return result
        text = result if isinstance(function, LoopContext) else drop_tag_lines(result)
        if isinstance(function, BlockReference):  # the line that calls `super()` has its own end
            text = text.removesuffix("\n")
        return written(text) if self._is_markdown else text

    def printed(self, value: Any) -> str:
        """What `{{ value }}` gives where nothing is escaped."""
        kind = type(value)
        is_clean = (kind is str or kind is Markup) and value.isprintable()  # as most values are
        text: str = value if is_clean else self._as_text(value)
        state = current.get()
        state.budget.charge(len(text))
        if state.css_around and type(text) is not Markup:
            css = as_part_of_css(text)
            return Markup(css) if state.css_around[-1] else css  # a sheet knows no entities
        return marked(value, text) if self._is_markdown else text

    def escaped(self, value: Any) -> str:
        """What `{{ value }}` gives in HTML."""
        text = self.printed(value)
        return text if type(text) is Markup else escape(text)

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
    def _translate_fixed(self, context: Context, parts: tuple[Any, ...]) -> str:
        """A string with no values and no count, as most are. It comes out the same each time."""
        key = parts, context.eval_ctx.autoescape, self._is_markdown, self._is_subject
        known = current.get().fixed_strings
        if (text := known.get(key)) is None:
            if len(known) >= _MAX_FIXED_STRINGS:  # in the studio, each keystroke makes a new one
                known.clear()
            text = known[key] = self._translate(context, parts)
        return text

    @pass_context
    def _translate(
        self,
        context: Context,
        parts: tuple[Any, ...],
        literal: bool = True,
        count: Any = None,
        /,
        **values: Any,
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
        translator = current.get().translator
        if html and self._is_markdown:
            return _translated_markdown(translator, source, values, count)
        text = translator.translate(source, values, count=count, html=html)
        if self._is_subject:
            return LINE_BREAK.sub(" ", text)
        return Markup(text) if html else text


def _translated_markdown(
    translator: Translator, source: Source, values: Mapping[str, str], count: Any
) -> str:
    """A translation may reuse its source's Markdown. If it adds any, it is shown as plain text."""
    from courriel.rendering.markdown import elements_of  # imported here, as few mails need it

    if any(f"](%({name})s)" in source.singular for name in values if not values[name].strip()):
        raise empty_link_error()
    if allowed := elements_of(*source.texts):
        text = translator.translate(source, values, count=count, html=False, wrap=as_value)
        if elements_of(text) <= allowed:
            return written(text)
    return Markup(translator.translate(source, values, count=count, html=True))


@pass_context
def _guard_in_tag(_context: Context, value: Any, allow_name: bool) -> str:
    text = as_text(value)
    if not may_stand_in_tag(text, allow_name=allow_name):
        raise value_in_tag_error()
    return text


@pass_context
def _guard_in_css(_context: Context, value: Any, place_name: str, is_in_sheet: bool) -> str:
    text, place = as_text(value), Place[place_name]
    if isinstance(text, Markup):  # as from a macro, which escapes its values for HTML only
        if place is Place.CSS_RULES:
            return text
        text = text.unescape()
    css = as_css(text, place)
    return Markup(css) if is_in_sheet else css


@pass_context
def _link_address(_context: Context, value: Any) -> Any:
    if not as_text(value).strip():
        raise empty_link_error()
    return value


def _refuse_empty_link(string: str, values: Mapping[str, str]) -> None:
    blanks = {f"%({name})s" for name, text in values.items() if not text.strip()}
    if blanks and not blanks.isdisjoint(link_targets(string)):
        raise empty_link_error()


@pass_context
def _meter_loop(_context: Context, items: Iterable[Any], cost: int) -> Iterator[Any]:
    charge = current.get().budget.charge
    is_iterable = type(items) is list or isinstance(items, Iterable | Undefined)
    if not is_iterable and hasattr(items, "all"):
        raise TemplateError(
            English("cannot loop over a %(kind)s", kind=type(items).__name__),
            hint=English("Add .all()."),
        )
    for item in () if items is None else items:
        charge(cost)
        yield item


@pass_context
def _meter_text(_context: Context, value: Any) -> str:
    text = as_text(value)
    current.get().budget.charge(len(text))
    return text
