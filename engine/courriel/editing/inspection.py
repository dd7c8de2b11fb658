"""A render that knows which template wrote each element, and which string gave each text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import unescape
from typing import Any

from courriel.editing.spots import MarkedFiles, with_spot_attributes
from courriel.html import VOID_TAGS, TokenKind, scan, visible_text
from courriel.i18n.source import Source
from courriel.i18n.translator import Translator
from courriel.project.files import Files
from courriel.rendering.mjml.marks import SPOT
from courriel.rendering.mjml.tree import Element
from courriel.rendering.renderer import Renderer


@dataclass(eq=False)
class Shown:
    """An element as the preview shows it. One in a loop is shown many times."""

    spots: tuple[str, ...]
    """The calls that it came through, then its own."""
    is_block: bool
    tag: str
    parent: "Shown | None"
    children: list["Shown"] = field(default_factory=list)
    words: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join("".join(self.words).split())

    @property
    def is_item(self) -> bool:
        """Whether it is one of several items or rows that are written out, not made by a macro."""
        if self.is_block or self.tag not in ("li", "tr") or not self.parent:
            return False
        return self.spots[:-1] == self.parent.spots[:-1] and len(self.parent.children) > 1

    def lineage(self) -> list["Shown"]:
        """Itself, then the elements around it."""
        found = [self]
        while found[-1].parent:
            found.append(found[-1].parent)
        return found


@dataclass(frozen=True)
class Setting:
    """An attribute's value in this render."""

    value: str
    origin: str
    """The spot that sets it: the element's own, or that of a rule in `mj-attributes`."""


class Inspection:
    def __init__(
        self, renderer: Renderer, name: str, context: Any, locale: str, files: Files
    ) -> None:
        marked = MarkedFiles(files, renderer.project.root)
        translator = _Recorder(renderer.translator(name, locale, marked))
        mail, self._document = renderer.render_with_document(name, context, marked, translator)
        self.mail = replace(mail, html=with_spot_attributes(mail.html))
        self.translations = translator.seen
        """The texts that each string gave in this render, without their tags."""

    @cached_property
    def shown(self) -> list[Shown]:
        return list(_shown_in(self.mail.html))

    def find(self, spots: Sequence[str]) -> list[Shown]:
        """The elements that have all of these spots."""
        return [each for each in self.shown if set(spots).issubset(each.spots)]

    def settings_of(self, spots: Sequence[str]) -> dict[str, Setting]:
        """An MJML element's attributes, with those that it inherits."""
        if not self._document:
            return {}
        cascade = self._document.skeleton.cascade
        for element, attributes in cascade.body.items():
            own = _spots_of(element)
            if own[-1] == spots[-1] and set(spots).issubset(own):
                return {
                    name: Setting(
                        unescape(self._document.filled(value)),
                        _spots_of(cascade.source_of(element, name))[-1],
                    )
                    for name, value in attributes.items()
                }
        return {}

    def heirs_of(self, rule: str) -> list[Shown]:
        """The elements that take an attribute from the rule at this spot."""
        if not self._document:
            return []
        cascade = self._document.skeleton.cascade
        heirs = {
            tuple(_spots_of(element))
            for element, attributes in cascade.body.items()
            if any(_spots_of(cascade.source_of(element, name))[-1] == rule for name in attributes)
        }
        return [each for each in self.shown if each.spots in heirs]


class _Recorder(Translator):
    """A copy of a translator that notes the text it gives for each string."""

    def __init__(self, real: Translator) -> None:
        vars(self).update(vars(real))
        self.seen: dict[Source, set[str]] = {}

    def translate(
        self, source: Source, values: Mapping[str, str], *, html: bool, **options: Any
    ) -> str:
        text = super().translate(source, values, html=html, **options)
        self.seen.setdefault(source, set()).add(visible_text(text) if html else text)
        return text


def _spots_of(element: Element) -> list[str]:
    return element.attributes.get(SPOT, "")[1:-1].split(",")


def _shown_in(html: str) -> Iterator[Shown]:
    # For each open tag: its name, and the nearest marked element.
    stack: list[tuple[str, Shown | None]] = [("", None)]
    for token in scan(html):
        nearest = stack[-1][1]
        if token.kind is TokenKind.START_TAG:
            spots = tuple((token.get("data-spot") or "").split()) if "data-s" in token.text else ()
            # MJML gives some elements their class twice, on a tag and on one inside it.
            if spots and (not nearest or nearest.spots != spots):
                parent = nearest
                nearest = Shown(spots, "data-block" in token.text, token.name, parent)
                if parent:
                    parent.children.append(nearest)
                yield nearest
            if token.name not in VOID_TAGS and not token.is_self_closing:
                stack.append((token.name, nearest))
        elif token.kind is TokenKind.END_TAG:
            depths = range(len(stack) - 1, max(len(stack) - 20, 0), -1)
            del stack[next((n for n in depths if stack[n][0] == token.name), len(stack)) :]
        if nearest and (token.kind is TokenKind.TEXT or token.name in ("br", "td", "p")):
            words = unescape(token.text) if token.kind is TokenKind.TEXT else " "
            for each in nearest.lineage():
                each.words.append(words)
