"""What the HTML says and the text part does not."""

from collections.abc import Iterable, Iterator
from html import unescape
from urllib.parse import quote

from courriel.checks.findings import Finding
from courriel.checks.rendered import Rendered
from courriel.english import English
from courriel.html import visible_text
from courriel.rendering.sources import Usage

# Social icons, and the fonts and styles that the head loads, need no place in the text part.
_NOT_THE_MESSAGE = ("mj-social-element", "mj-font", "link", "base")


def links_not_in_text(rendered: Rendered) -> Iterator[Finding]:
    links = (each for each in rendered.urls if each.tag not in _NOT_THE_MESSAGE)
    for address in dict.fromkeys(each.address for each in links if each.attribute == "href"):
        if address.lower().startswith("http") and address.rstrip("/") not in rendered.mail.text:
            yield Finding(
                "link-not-in-text",
                "warning",
                *rendered.showing(address),
                English("the link %(address)r is not in the text part", address=address[:80]),
                English("Add it to body.txt."),
            )


def variables_not_in_text(
    rendered: Rendered, html: list[Usage], text: list[Usage]
) -> Iterator[Finding]:
    html_words = set().union(*(each.words for each in html))
    text_words = set().union(*(each.words for each in text))
    if html_words <= text_words:
        return
    for keys, value in dict(_leaves(rendered.context, ())).items():
        if not html_words.issuperset(keys) or text_words.issuperset(keys):
            continue
        if value.startswith("http") or value in rendered.mail.text:
            continue
        markup = unescape(rendered.mail.html)
        is_there = value in markup or quote(value) in markup
        if is_there and value not in visible_text(rendered.mail.html):
            continue  # a colour, a width, part of a link: nothing to read
        user = next(each for each in html if keys[-1] in each.words)
        yield Finding(
            "variable-not-in-text",
            "warning",
            user.path,
            user.words[keys[-1]],
            English("%(names)s is in the HTML, but not in the text part", names=".".join(keys)),
            English("Add it to body.txt."),
        )


def _leaves(value: object, keys: tuple[str, ...]) -> Iterable[tuple[tuple[str, ...], str]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, (*keys, key))
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, keys)
    elif value is not None and not isinstance(value, bool):
        yield keys, str(value)
