"""Setting a Markdown body in its layout. It is imported when first used."""

import re
import secrets
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from jinja2 import Template
from jinja2.runtime import Context
from markupsafe import escape

from courriel.english import English
from courriel.errors import TemplateError
from courriel.rendering.jinja.tag_lines import drop_tag_lines
from courriel.rendering.markdown import Article, ArticlePart, plain_line, to_article, to_line
from courriel.rendering.mjml.marks import ORIGIN, mark
from courriel.rendering.mjml.vocabulary import CONTENT_TAGS
from courriel.rendering.outline import outline
from courriel.rendering.places import Place, ValueInTagError, places
from courriel.rendering.state import current

_Block = Callable[[Context], Iterator[str]]

# These marks tell where the layout put the content and the title. `self.title()` would drop control
# characters, so they are Unicode noncharacters, chosen at random so that no value can hold them.
_CONTENT, _TITLE = ("".join(chr(0xFDD0 + secrets.randbelow(32)) for _ in range(8)) for _ in "ab")
_MARKS = re.compile("[\ufdd0-\ufdef]+")
_TAG = re.compile(r"<(/?)(mj-[a-z-]+)[^>]*?(/?)>")
_AROUND_COLUMNS = ("mj-section", "mj-group")
_AROUND_SECTIONS = ("mj-body", "mj-wrapper")


class MarkdownInLayout:
    """One render. The body fills the layout's blocks `content`, `title` and `preheader`."""

    def __init__(self, body: Template, layout: Template, subject: str) -> None:
        self._body, self._layout, self._subject = body, layout, subject
        self._lines: dict[str, str] = {}
        self._article: Article | None = None

    def render(self, variables: dict[str, Any]) -> str:
        context = self._layout.new_context(variables)
        for name, block in [("content", self._content), ("title", self._title)]:
            context.blocks.setdefault(name, []).insert(0, block)
        if "preheader" in self._body.blocks:
            context.blocks.setdefault("preheader", []).insert(0, self._preheader)
        page = _run(self._layout, context)

        before, found, after = page.partition(_CONTENT)
        if not found or not self._article:
            raise TemplateError(
                English(
                    "this layout has no block 'content', so %(name)s would be left out",
                    name=self._body.name,
                ),
                path=Path(str(self._layout.filename)),
                line=1,
                hint=English("Add {% block content %}{% endblock %}, or correct markdown_layout."),
            )
        heading, parts = self._article.heading, self._article.parts
        # The heading moves only into a layout that shows its title.
        shows_title = _TITLE in re.split("<(?:mj-)?body", before + after, maxsplit=1)[-1]
        if heading and ("title" in self._lines or not shows_title):
            parts = [ArticlePart(heading), *parts]
        before, after = _MARKS.sub("", before), _MARKS.sub("", after)
        return before + self._fitted(parts, before) + after

    def _content(self, context: Context) -> Iterator[str]:
        self._read_body(context)
        yield _CONTENT

    def _title(self, context: Context) -> Iterator[str]:
        heading = plain_line(self._read_body(context).heading)
        yield (self._lines.get("title") or heading or str(escape(self._subject))) + _TITLE

    def _preheader(self, context: Context) -> Iterator[str]:
        self._read_body(context)
        yield self._lines.get("preheader", "")

    def _read_body(self, layout_context: Context) -> Article:
        """Render the body, once. The layout has begun by now, so the body sees its imports."""
        if self._article:
            return self._article
        context = self._body.new_context(layout_context.get_all())
        for name in {"title", "preheader"}.intersection(context.blocks):
            context.blocks[name].insert(0, partial(self._keep_line, name, context.blocks[name][0]))
        source = _run(self._body, context)
        try:
            self._article = to_article(drop_tag_lines(source))
        except TemplateError as error:
            error.path = Path(str(self._body.filename))
            error.line = (
                _line_of_value_in_tag(error.path) if isinstance(error, ValueInTagError) else 1
            )
            raise
        return self._article

    def _keep_line(self, name: str, block: _Block, context: Context) -> Iterator[str]:
        self._lines[name] = to_line(drop_tag_lines("".join(block(context))))
        yield from ()

    def _fitted(self, parts: list[ArticlePart], before: str) -> str:
        """The content, inside the MJML elements that it needs at the place where `before` ends."""
        parent = _open_element(before)
        if not parent or parent in CONTENT_TAGS:
            return f'<div class="markdown">{"".join(part.markup for part in parts)}</div>'
        origin = mark(ORIGIN, str(self._body.name), 1)
        mjml = ""
        for is_mjml, run in groupby(parts, lambda part: part.is_mjml):
            markup = "".join(part.markup for part in run)
            mjml += (
                markup if is_mjml else f'<mj-text{origin} css-class="markdown">{markup}</mj-text>'
            )
        if parent in _AROUND_COLUMNS or parent in _AROUND_SECTIONS:
            mjml = f"<mj-column{origin}>{mjml}</mj-column>"
        return f"<mj-section{origin}>{mjml}</mj-section>" if parent in _AROUND_SECTIONS else mjml


def _run(template: Template, context: Context) -> str:
    """As `Template.render` does, with a context whose blocks were changed."""
    try:
        return "".join(template.root_render_func(context))
    except Exception:
        template.environment.handle_exception()


def _line_of_value_in_tag(path: Path) -> int:
    """The fault shows only once Markdown is read, so its line is looked for afterwards."""
    body = outline(current.get().files.read(path) or b"", path)
    found = places(tag for tag in body.scan() if tag.name)
    return next((body.expressions[n].lineno for n in found if found[n] is Place.TAG), 1)


def _open_element(mjml: str) -> str:
    """The innermost element of the body that is still open. An HTML layout has none."""
    stack: list[str] = []
    for closes, name, is_void in _TAG.findall(mjml, max(mjml.find("<mj-body"), 0)):
        if closes:
            del stack[-1:]
        elif not is_void:
            stack.append(name)
    return next((name for name in reversed(stack) if name != "mj-include"), "")
