"""MJML that is unknown or out of place, and images that say nothing."""

from collections.abc import Iterator

from courriel.checks.cascade import Cascade
from courriel.checks.findings import Finding
from courriel.checks.written import EXPRESSION, Tag, Written
from courriel.errors import did_you_mean
from courriel.rendering.mjml.compiler import Document
from courriel.rendering.mjml.tree import STRAY, Element
from courriel.rendering.mjml.vocabulary import ATTRIBUTES, CHILDREN, UNSUPPORTED, where_it_goes

_ANY_ATTRIBUTE = frozenset().union(*ATTRIBUTES.values())
_CONDITION = ("<!--", "<![endif]")
_ALT_HINT = 'Say what it shows, for screen readers and blocked images; alt="" marks a decoration.'


def unknown_mjml(written: Written) -> Iterator[Finding]:
    for tag in written.tags:
        if tag.name in ATTRIBUTES:
            yield from _unknown_attributes(tag, written)
        elif tag.name.startswith("mj-") and not EXPRESSION.search(tag.name):
            message, hint = UNSUPPORTED.get(tag.name) or (
                f"<{tag.name}> is not an MJML element",
                did_you_mean(tag.name, ATTRIBUTES) or "",
            )
            yield Finding("unknown-element", "error", written.path, tag.line, message, hint)


def _unknown_attributes(tag: Tag, written: Written) -> Iterator[Finding]:
    known = _ANY_ATTRIBUTE if tag.name in ("mj-all", "mj-class") else ATTRIBUTES[tag.name]
    for name, value in tag.attributes.items():
        if name not in known and not EXPRESSION.search(name):
            hint = did_you_mean(name, known) or "MJML ignores it; css-class can style the element."
            message = f"<{tag.name}> has no attribute {name!r}"
            yield Finding("unknown-attribute", "error", written.path, value.line, message, hint)


def html_images_without_alt(written: Written) -> Iterator[Finding]:
    for tag in written.tags:
        if tag.name == "img" and "alt" not in tag.attributes:
            yield Finding(
                "no-alt", "warning", written.path, tag.line, "<img> has no alt", _ALT_HINT
            )


def misplaced_mjml(document: Document) -> Iterator[Finding]:
    root = document.skeleton.root
    classes = {each.attributes.get("name", "") for each in root.walk() if each.tag == "mj-class"}
    for parent in root.walk():
        for name in set(parent.attributes.get("mj-class", "").split()) - classes:
            hint = did_you_mean(name, classes) or "Define it in <mj-attributes>."
            yield _error("unknown-attribute", parent, f"there is no mj-class {name!r}", hint)
        if parent.content and "<mj-" in (content := document.filled(parent.content)):
            inner = content[content.index("<mj-") + 1 :].split()[0].partition(">")[0]
            message = f"<{inner}> inside <{parent.tag}> is sent as it is, and shows nothing"
            yield _error("misplaced-element", parent, message, where_it_goes(inner))
        for child in parent.children if parent.tag != "mj-attributes" else ():
            if child.tag == STRAY:
                if not child.content.startswith(_CONDITION):
                    message = f"text or HTML stands straight inside <{parent.tag}>"
                    yield _error("misplaced-element", child, message, "Put it in an <mj-text>.")
            elif child.tag not in CHILDREN.get(parent.tag, ()):
                message = f"<{child.tag}> cannot go inside <{parent.tag}>"
                yield _error("misplaced-element", child, message, where_it_goes(child.tag))


def images_without_alt(document: Document) -> Iterator[Finding]:
    cascade = Cascade(document.skeleton.root)
    for element in cascade.body:
        if element.tag in ("mj-image", "mj-carousel-image") and "alt" not in cascade.of(element):
            message = f"<{element.tag}> has no alt"
            yield Finding("no-alt", "warning", element.path, element.line, message, _ALT_HINT)


def _error(id: str, element: Element, message: str, hint: str) -> Finding:
    return Finding(id, "error", element.path, element.line, message, hint)
