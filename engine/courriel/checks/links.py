"""Links that will not work from a customer's inbox."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import pairwise

from jinja2 import nodes

from courriel.checks.findings import Finding
from courriel.checks.rendered import Rendered
from courriel.checks.written import Written

_QUERY = re.compile(r"\?[^\s?]*")
_VALUE_IN_QUERY = re.compile("=[^&=]*?\ue000(\\d+)\ue001")
_ENCODE_HINT = "Add |urlencode, or a '+', '&' or '#' in the value changes the link."

_ADDRESS_IN_HTML = re.compile(r"""\s(href|src)=(?:"([^"]*)"|'([^']*)')""", re.IGNORECASE)
_ADDRESS_IN_TEXT = re.compile(r"https?://[^\s<>\"]+")
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:|#", re.IGNORECASE)
_LOCAL = re.compile(
    r"https?://(?:(?:[\w.-]+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])(?![\w.-])", re.I
)


def unencoded_values(written: Written) -> Iterator[Finding]:
    links = [
        value
        for tag in written.tags
        for name, value in tag.attributes.items()
        if name in ("href", "src")
    ]
    suspects = [
        written.expressions[int(index)]
        for snippet in (*links, *written.texts)
        for query in _QUERY.findall(snippet.text)
        for index in _VALUE_IN_QUERY.findall(query)
    ]
    for expression in written.expressions:
        for concat in (expression, *expression.find_all(nodes.Concat)):
            for before, value in pairwise(concat.nodes if isinstance(concat, nodes.Concat) else ()):
                if isinstance(before, nodes.Const) and re.search(r"[?&]\w+=$", str(before.value)):
                    suspects.append(value)
    for value in suspects:
        if not _is_encoded(value):
            message = "a value goes into a link's query without being encoded"
            yield Finding(
                "unencoded-link", "warning", written.path, value.lineno, message, _ENCODE_HINT
            )


def _is_encoded(value: nodes.Expr) -> bool:
    match value:
        case nodes.Filter(name="urlencode" | "int") | nodes.Const() | nodes.Name(name="locale"):
            return True
    return False


def addresses_in(html: str) -> list[tuple[str, str]]:
    """Each `href` and `src`, with its attribute's name."""
    return [
        (name.lower(), unescape(double or single).strip())
        for name, double, single in _ADDRESS_IN_HTML.findall(html)
    ]


def unusable_links(rendered: Rendered) -> Iterator[Finding]:
    in_html = [address for _, address in addresses_in(rendered.mail.html)]
    for address in dict.fromkeys(in_html + _ADDRESS_IN_TEXT.findall(rendered.mail.text)):
        if fault := _fault(address):
            id, problem, hint = fault
            message = f"the link {address[:80]!r} {problem}"
            yield Finding(id, "warning", *rendered.locate(address), message, hint)


def _fault(address: str) -> tuple[str, str, str] | None:
    if _LOCAL.match(address):
        return "local-link", "points at the reader's own machine", "Use the site's public address."
    if not _SCHEME.match(address):
        hint = "Start it with https://; for an image, use asset()."
        return "relative-link", "is relative, and a mail has no address", hint
    if address.lower().startswith("http:"):
        return "insecure-link", "is not encrypted", "Use https://."
    if address.startswith("https:") and re.search(r'[\s<>"]', address):
        return "unencoded-link", "holds a space or a quote", _ENCODE_HINT
    return None
