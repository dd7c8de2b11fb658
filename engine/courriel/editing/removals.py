"""What a client's view removes from a mail, and where each piece was written."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from courriel.checks.excerpts import Snippet, read_excerpts
from courriel.editing.inspection import Inspection
from courriel.editing.spots import Spot, without_spot_attributes
from courriel.editing.tree import tree_of
from courriel.errors import TemplateError
from courriel.mail import Mail
from courriel.project.files import Files
from courriel.project.mails import Project
from courriel.rendering.clients import Client
from courriel.rendering.clients.rules import Reason, Removal, Rule
from courriel.rendering.clients.views import client_view
from courriel.rendering.outline import outline
from courriel.rendering.sources import mail_sources
from courriel.utf8 import decode

_SPOTS = re.compile('( data-block)? data-spot="([^"]*)"')
_WORD = re.compile(r"[\w-]+|[^\s\"']")
_NOT_IN_STYLES = (Reason.CONDITION, Reason.VML, Reason.ELEMENT, Reason.DARK_STYLES)

_Line = tuple[Path, int]


@dataclass(frozen=True)
class Removed:
    rule: Rule
    text: str
    path: Path | None
    line: int | None
    """The path and line are None if MJML generated the piece, or Jinja computed it."""
    times: int


def removed_by(
    client: Client, mail: Mail, inspection: Inspection | None, project: Project, files: Files
) -> list[Removed]:
    """Each piece once, the gravest first. With no inspection, only style sheets give lines."""
    mail = inspection.mail if inspection else mail
    view = client_view(mail.html, client, without_spot_attributes)
    origins = _Origins(mail, inspection, project, files)
    counts = Counter(
        (each.rule, each.text, origins.of(each) or (None, None)) for each in view.removed
    )
    found = [
        Removed(rule, text, path, line, times)
        for (rule, text, (path, line)), times in counts.items()
    ]
    found.sort(key=lambda each: (each.path or Path(), each.line or 0))
    return sorted(found, key=lambda each: list(Reason).index(each.rule.reason))


class _Origins:
    def __init__(
        self, mail: Mail, inspection: Inspection | None, project: Project, files: Files
    ) -> None:
        self._inspection, self._project, self._files = inspection, project, files
        self._html = mail.html
        self._templates: list[tuple[Path, Snippet]] = []
        self._sheets: list[tuple[Path, Snippet]] = []
        self._known: dict[object, _Line | None] = {}
        for path in mail_sources(project, mail.template, files):
            with suppress(TemplateError):  # a file that this render never includes may be broken
                data = files.read(path) or b""
                sheets = read_excerpts(outline(data, path), html=path.suffix != ".txt").stylesheets
                self._sheets += ((path, sheet) for sheet in sheets)
                self._templates.append((path, Snippet(decode(data, path), 1)))

    def of(self, removal: Removal) -> _Line | None:
        # MJML marks an element's outermost tag, so the last mark so far is that element's.
        at = self._html.rfind(' data-spot="', 0, removal.end)
        mark = _SPOTS.search(self._html, max(at - len(" data-block"), 0)) if at >= 0 else None
        is_own_tag = bool(mark and not mark[1] and at >= removal.start)
        is_in_tag = self._html.startswith("<", removal.start)
        key = removal.rule, removal.text, mark[2] if mark else "", is_own_tag, is_in_tag
        if key not in self._known:  # a loop repeats its elements
            self._known[key] = self._find(*key)
        return self._known[key]

    def _find(
        self, rule: Rule, text: str, spots: str, is_own_tag: bool, is_in_tag: bool
    ) -> _Line | None:
        element = self._element(spots.split()[-1]) if spots and self._inspection else None
        start = (element[0], element[1].line) if element else None
        if rule.reason is Reason.CLIPPED:
            return start
        if self._inspection and element and is_in_tag:
            if found := _search(text, [element]):
                return found
            for name, setting in self._inspection.settings_of(spots.split()).items():
                if _comes_from(text, name, setting.value):
                    origin = self._element(setting.origin) if setting.origin else element
                    return _search(f"{name}=", [origin]) or start
        # What is left was written in a style sheet, or is markup that has no mark of its own.
        snippets = self._sheets
        if rule.reason in _NOT_IN_STYLES:
            following = [self._element(spots.split()[-1], with_rest=True)] if element else []
            snippets = snippets + following + self._templates
        return _search(text, snippets) or (start if is_own_tag else None)

    def _element(self, spot: str, *, with_rest: bool = False) -> tuple[Path, Snippet]:
        """The source of its start tag or Markdown block. `with_rest` adds all that follows."""
        template, index = Spot.parse(spot)
        path = self._project.path(template)
        tree = tree_of(decode(self._files.read(path) or b"", path), path.suffix)
        node = tree.nodes[index]
        end = None if with_rest else (node.token or node).end
        return path, Snippet(tree.text[node.start : end], tree.line_at(node.start))


def _comes_from(declaration: str, attribute: str, value: str) -> bool:
    """Whether an MJML attribute wrote it, as `inner-padding` writes a button's `padding`."""
    if attribute == "background-url":
        return declaration.startswith("background")
    return f"{attribute}:{value}".endswith(declaration)


def _search(text: str, snippets: Iterable[tuple[Path, Snippet]]) -> _Line | None:
    """The first place that spells the text, whatever its spaces, quotes and letter case."""
    words = _WORD.findall(text.removesuffix(" !important"))
    pattern = r"(?<![\w-])" * text[:1].isalpha() + r"""[\s"']*""".join(map(re.escape, words))
    for path, snippet in snippets if words else ():
        if found := re.search(pattern, snippet.text, re.IGNORECASE):
            return path, snippet.line + snippet.text.count("\n", 0, found.start())
    return None
