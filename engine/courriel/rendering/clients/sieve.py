"""Writing a document again, token by token, without what a client removes."""

from collections.abc import Mapping
from functools import lru_cache

from courriel.html import VOID_TAGS, Token, TokenKind, tag_at, with_attributes
from courriel.rendering.clients.css import Dialect, Lost, filter_sheet, filter_style, first_match
from courriel.rendering.clients.rules import ClientView, Removal, Rule

_EXCERPT_CHARS = 80
# Other elements leave their content behind, which is the fallback that their author wrote.
_GO_WITH_CONTENT = ("style", "svg", "script", "iframe")


class Sieve:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._pieces: list[str] = []
        self._removed: list[Removal] = []
        self._skipped, self._skipped_depth = "", 0

    def take(self, token: Token, changes: Mapping[str, str | None] | None = None) -> None:
        """`changes` are made to a start tag's attributes first."""
        if self._skipped_depth:
            if token.name == self._skipped and token.kind is TokenKind.END_TAG:
                self._skipped_depth -= 1
            elif token.name == self._skipped and opens_element(token):
                self._skipped_depth += 1
        elif token.kind is TokenKind.START_TAG:
            written = with_attributes(token, changes) if changes else token.text
            text, lost = _start_tag(written, self._dialect)
            self._keep(text, lost, token)
            if not text and token.name in _GO_WITH_CONTENT:
                self.skip(token)
        elif token.kind is TokenKind.RAW_TEXT and token.name == "style":
            self._keep(*filter_sheet(token.text, self._dialect), token)
        else:
            self.write(token.text)

    def write(self, html: str) -> None:
        if not self._skipped_depth:
            self._pieces.append(html)

    def skip(self, tag: Token) -> None:
        """Leave out the element that this tag opens, with all that it holds."""
        if not self._skipped_depth and opens_element(tag):
            self._skipped, self._skipped_depth = tag.name, 1

    def note(self, rule: Rule, text: str, token: Token) -> None:
        self._removed.append(Removal(rule, excerpt(text), token.start, token.end))

    def view(self, ending: str = "") -> ClientView:
        return ClientView("".join(self._pieces) + ending, tuple(self._removed))

    def _keep(self, html: str, lost: tuple[Lost, ...], token: Token) -> None:
        self._pieces.append(html)
        for rule, text in lost:
            self.note(rule, text, token)


def opens_element(token: Token) -> bool:
    is_start = token.kind is TokenKind.START_TAG
    return is_start and token.name not in VOID_TAGS and not token.is_self_closing


def excerpt(text: str) -> str:
    """The start of its first line, as written, so that it can be found in the templates."""
    return text.strip().partition("\n")[0][:_EXCERPT_CHARS].rstrip()


@lru_cache(maxsize=4096)
def _start_tag(text: str, dialect: Dialect) -> tuple[str, tuple[Lost, ...]]:
    tag = tag_at(text)
    if rule := first_match(dialect.tags, text):
        name = tag.get("name") if tag.name == "meta" else None
        return "", ((rule, f'<meta name="{name}"' if name else f"<{tag.spelling}"),)
    media = tag.get("media") if tag.name == "style" else None
    if media and (rule := first_match(dialect.at_rules, f"@media {media}")):
        return "", ((rule, f'media="{media}"'),)

    lost: list[Lost] = []
    changes: dict[str, str | None] = {}
    for each in tag.attributes:
        if rule := first_match(dialect.attributes, f"{each.name}={each.value}", tag.name):
            lost.append((rule, f'{each.name}="{each.value}"'))
            changes[each.name] = None
    if (style := tag.get("style")) and "style" not in changes:
        kept, lost_in_style = filter_style(style, tag.name, dialect)
        lost += lost_in_style
        if kept != style:
            changes["style"] = kept.replace("&", "&amp;")
    return with_attributes(tag, changes) if changes else text, tuple(lost)
