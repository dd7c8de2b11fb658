"""What the mails of one template have in common, for the outbox to compress each of them against.

It outlives any one mail, so it must hold no one's data. It is therefore read from the template's
files and catalogs, and nothing is run: no context, sample, global or filter has a part in it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from pathlib import Path

from jinja2 import nodes

from courriel.errors import TemplateError
from courriel.i18n.source import Source
from courriel.i18n.translator import Translator
from courriel.project.files import Files
from courriel.project.mails import Project
from courriel.rendering.jinja.gettext_calls import is_gettext
from courriel.rendering.mjml.compiler import DocumentLanguage, compile_mjml
from courriel.rendering.outline import EXPRESSION, STATEMENT, Outline, outline
from courriel.rendering.sources import usages_by_part
from courriel.rendering.syntax import GETTEXT_SIGNATURES

_HEAD = re.compile("<mj-head>(.*?)</mj-head>", re.DOTALL)
_BODY = re.compile("<mj-body.*</mj-body>", re.DOTALL)


def boilerplate(project: Project, name: str, translator: Translator) -> str:
    """The template's markup and wording, with no values, and its MJML compiled where it can be."""
    try:
        parts = usages_by_part(project, name, Files()).values()
    except TemplateError:  # the files changed after the render, which must not fail the mail
        return ""
    outlines = {path: outline(u.data, path) for part in parts for path, u in part.items() if u}
    texts = {path: _without_values(each, translator) for path, each in outlines.items()}
    head = "".join(found for text in texts.values() for found in _HEAD.findall(text))
    language = DocumentLanguage("", translator.direction, is_source=False)
    constants = (word for each in outlines.values() for word in _constants(each.tree))
    documents = (
        _compiled(head, text, project.root, path, language) if "<mj-" in text else text
        for path, text in texts.items()
    )
    return "\n".join([*constants, *documents])


def _without_values(written: Outline, translator: Translator) -> str:
    def wording(found: re.Match[str]) -> str:
        with suppress(IndexError, TemplateError):  # the template may have such characters itself
            return " ".join(_translations(written.expressions[int(found[1])], translator))
        return ""

    return EXPRESSION.sub(wording, written.source).replace(STATEMENT, "")


def _translations(expression: nodes.Expr, translator: Translator) -> Iterator[str]:
    for call in [expression, *expression.find_all(nodes.Call)]:
        if isinstance(call, nodes.Call) and isinstance(call.node, nodes.Name) and is_gettext(call):
            arguments = zip(GETTEXT_SIGNATURES[call.node.name], call.args, strict=False)
            given = {key: str(a.value) for key, a in arguments if isinstance(a, nodes.Const)}
            source = Source(given.get("singular", ""), given.get("plural"), given.get("context"))
            for count in (1, 2) if source.plural else (1,):
                text = translator.translate(source, defaultdict(str), count=count, html=False)
                yield escape(text, quote=False)


def _constants(tree: nodes.Template) -> Iterator[str]:
    """The strings of `{% set %}`, such as the company's name and address."""
    for assignment in tree.find_all(nodes.Assign):
        yield from (c.value for c in assignment.find_all(nodes.Const) if isinstance(c.value, str))


def _compiled(head: str, text: str, root: Path, path: Path, language: DocumentLanguage) -> str:
    """The text holds every branch at once, so it may not compile. It is then returned as it is."""
    found = _BODY.search(text)
    body = found[0] if found else f"<mj-body>{_HEAD.sub('', text)}</mj-body>"
    mjml = f"<mjml><mj-head>{head}</mj-head>{body}</mjml>"
    try:
        return compile_mjml(mjml, root, path, language).html
    except TemplateError:
        return text
