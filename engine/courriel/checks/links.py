"""Links that will not work from a customer's inbox."""

import re
from collections.abc import Iterator
from itertools import pairwise

from jinja2 import nodes

from courriel.checks.excerpts import Excerpts
from courriel.checks.findings import Finding
from courriel.checks.rendered import Rendered
from courriel.english import English
from courriel.html import URL_IN_TEXT, cid_references
from courriel.rendering.jinja.gettext_calls import is_gettext
from courriel.rendering.outline import EXPRESSION
from courriel.rendering.syntax import nodes_within

_PARAMETER = r"[?&][\w.\[\]-]{1,100}=[^&=\s\"']{0,200}?"
_VALUE_IN_QUERY = re.compile(_PARAMETER + EXPRESSION.pattern)
_PLACEHOLDER_IN_QUERY = re.compile(_PARAMETER + r"%\((\w+)\)")
_ENCODE_HINT = English("Add |urlencode, or a '+', '&' or '#' in the value changes the link.")

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:|#", re.IGNORECASE)
_LOCAL = re.compile(
    r"https?://(?:(?:[\w.-]+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])(?![\w.-])", re.I
)


def unencoded_values(excerpts: Excerpts) -> Iterator[Finding]:
    encoded, tree = {"locale"}, nodes_within(excerpts.outline.tree)
    for node in tree:
        match node:
            case nodes.Assign(target=nodes.Name(name=name)) if _is_encoded(node.node, encoded):
                encoded.add(name)
    for value in _values_in_queries(excerpts, tree):
        if not _is_encoded(value, encoded):
            message = English("a value goes into a link's query without being encoded")
            place = excerpts.path, value.lineno
            yield Finding("unencoded-link", "warning", *place, message, _ENCODE_HINT)


def _values_in_queries(excerpts: Excerpts, tree: list[nodes.Node]) -> Iterator[nodes.Expr]:
    links = (tag.attributes.get(name) for tag in excerpts.tags for name in ("href", "src"))
    for snippet in (*filter(None, links), *excerpts.texts):
        for index in _VALUE_IN_QUERY.findall(snippet.text):
            yield excerpts.outline.expressions[int(index)]
    for node in tree:
        if isinstance(node, nodes.Concat):
            for before, value in pairwise(node.nodes):
                if isinstance(before, nodes.Const) and re.search(
                    f"{_PARAMETER}$", str(before.value)
                ):
                    yield value
        elif isinstance(node, nodes.Call) and is_gettext(node):
            texts = " ".join(str(text.value) for text in node.args if isinstance(text, nodes.Const))
            names = _PLACEHOLDER_IN_QUERY.findall(texts)
            yield from (keyword.value for keyword in node.kwargs if keyword.key in names)


def _is_encoded(value: nodes.Node, encoded_names: set[str]) -> bool:
    match value:
        case nodes.Filter(name="urlencode" | "int") | nodes.Const():
            return True
    return isinstance(value, nodes.Name) and value.name in encoded_names


def unusable_links(rendered: Rendered) -> Iterator[Finding]:
    in_html = [each.address for each in rendered.urls]
    for address in dict.fromkeys(in_html + URL_IN_TEXT.findall(rendered.mail.text)):
        if fault := _fault(address):
            id, problem, hint = fault
            message = English(
                "the link %(address)r %(problem)s", address=address[:80], problem=problem
            )
            yield Finding(id, "warning", *rendered.locate(address), message, hint)


def missing_images(rendered: Rendered) -> Iterator[Finding]:
    embedded = {image.content_id for image in rendered.mail.images}
    for id in cid_references(rendered.mail.html):
        if id not in embedded:
            yield Finding(
                "missing-image",
                "warning",
                *rendered.locate(f"cid:{id}"),
                English("no file stands for the image %(image)r", image=f"cid:{id[:80]}"),
                English(
                    "The app attaches it when it sends. For previews, put %(id)s in samples/.",
                    id=id[:80],
                ),
            )


def _fault(address: str) -> tuple[str, str, str] | None:
    if _LOCAL.match(address):
        return (
            "local-link",
            English("points at the reader's own machine"),
            English("Use the site's public address."),
        )
    if not _SCHEME.match(address):
        hint = English("Start it with https://; for an image, use asset().")
        return "relative-link", English("is relative, and a mail has no address"), hint
    if address.lower().startswith("http:"):
        return "insecure-link", English("is not encrypted"), English("Use https://.")
    if address.startswith("https:") and re.search(r'[\s<>"]', address):
        return "unencoded-link", English("holds a space or a quote"), _ENCODE_HINT
    return None
