"""Keeping the text part in step with an edit of the HTML part.

Their twin texts are the same string but for its tags, or the same words. Rewording also reaches a
label made of those words, as "Pay here:" is for the button "Pay". Where the text part words a thing
in its own way, it is left alone.
"""

import re
from collections.abc import Collection, Sequence
from itertools import count

from courriel.editing.attributes import ValueForm, written_attributes
from courriel.editing.jinja import STATEMENT, VARIABLE
from courriel.editing.structure import content_of, swapped, without
from courriel.editing.tree import Node, NodeKind, Tree
from courriel.editing.wording import (
    Span,
    Wording,
    as_plain_text,
    holder_of,
    reword,
    wordings_of,
)
from courriel.html import splice
from courriel.i18n.markup import find_tags
from courriel.i18n.source import Source

_NUMBERED = re.compile(r"(?:^\d{1,4}\. .*\n?)+", re.MULTILINE)
_END_OF_LABEL = r"( \w+){0,2}\s?:.*"


def says_too(html: Tree, text: Tree, wording: Wording) -> bool:
    """Whether rewording this in the HTML part rewords it in the text part."""
    return bool(_twin(html, text, wording) or _label(html, text, wording))


def has_words(html: Tree, node: Node) -> bool:
    """Whether a text part is expected to say something of this element."""
    return any(node.content_start <= each.start < node.end for each in wordings_of(html))


def reworded(
    html: Tree, text: Tree, wording: Wording, typed: Sequence[str], variables: Collection[str]
) -> str:
    span = _twin(html, text, wording)
    if not span:
        label = _label(html, text, wording)
        if not label:
            return text.text
        ending = label.forms[0].removeprefix(_untagged(wording.forms[0]))
        return reword(text, label, [_untagged(typed[0]).strip().rstrip(".!:") + ending], variables)
    if wording.source:
        twin = next(each for each in wordings_of(text) if each.start == span[0])
        has_tags = any(map(find_tags, twin.forms))
        return reword(text, twin, typed if has_tags else list(map(_untagged, typed)), variables)
    known = {*variables, *VARIABLE.findall(text.text, *span)}
    return splice(text.text, [(*span, as_plain_text(typed[0].strip(), known))])


def relinked(html: Tree, text: Tree, node: Node, link: str, variables: Collection[str]) -> str:
    span = _twin_link(html, text, node)
    if not span or not link.strip():
        return text.text
    known = {*variables, *VARIABLE.findall(text.text, *span)}
    return splice(text.text, [(*span, as_plain_text(link.strip(), known))])


def moved(html: Tree, text: Tree, node: Node, other: Node) -> str:
    own, others = _paragraphs(html, text, node), _paragraphs(html, text, other)
    if not own or not others:
        return text.text
    return _renumbered(text.text, swapped(text.text, own, others), own[0])


def duplicated(html: Tree, text: Tree, node: Node) -> str:
    span = _paragraphs(html, text, node)
    if not span:
        return text.text
    gap = "\n" if node.tag in ("li", "tr") else "\n\n"
    copied = splice(text.text, [(span[1], span[1], gap + text.text[slice(*span)])])
    return _renumbered(text.text, copied, span[0])


def deleted(html: Tree, text: Tree, node: Node) -> str:
    span = _paragraphs(html, text, node)
    return _renumbered(text.text, without(text.text, *span), span[0]) if span else text.text


def inserted(html: Tree, text: Tree, position: int, lines: str) -> str:
    """`lines` follow the twin of the last thing that comes before `position` in the HTML."""
    content = content_of(text) or text.root
    start, end = content.content_start, len(text.text[: content.content_end].rstrip())
    twins = {span: at for at, span in _twins(html, text, html.root) if start <= span[0] < end}
    before = [span[1] for span, at in twins.items() if at < position]
    lines = lines.strip("\n")
    if not lines or end <= start:
        return splice(text.text, [(start, start, f"\n{lines}" if start and lines else lines)])
    if twins and not before:
        start = end - len(text.text[start:end].lstrip("\n"))
        return splice(text.text, [(start, start, f"{lines}\n\n")])
    if len(before) < len(twins):
        at = max(before)
        # Past the end of its paragraph, and of any loop or condition that it is in.
        at = max([at, *(node.end for node in content.children if node.start < at)])
        end = min(end, (text.text + "\n\n").index("\n\n", at))
    return splice(text.text, [(end, end, f"\n\n{lines}")])


def _renumbered(before: str, after: str, at: int) -> str:
    """`after`, with the numbers of a list in order again if one of its items was at this offset."""
    old = next(
        (each for each in _NUMBERED.finditer(before) if each.start() <= at < each.end()), None
    )
    new = _NUMBERED.match(after, old.start()) if old else None
    if not old or not new or old[0].count("\n") < 2:
        return after
    numbers = count(int(old[0].partition(".")[0]))
    lines = re.sub(r"^\d+", lambda _: str(next(numbers)), new[0], flags=re.MULTILINE)
    return splice(after, [(*new.span(), lines)])


def _twin(html: Tree, text: Tree, wording: Wording) -> Span | None:
    if wording.source:
        words = _words_of(wording)
        own = [each for each in wordings_of(html) if _words_of(each) == words]
        theirs = [each.spans[0] for each in wordings_of(text) if _words_of(each) == words]
    else:
        own = [each for each in wordings_of(html) if each.forms == wording.forms]
        theirs = _occurrences(text, wording.forms[0])
    # A preheader or an image's description may repeat a sentence that the text part has once.
    shown = [each for each in own if (n := holder_of(html, each)) and n.content_start <= each.start]
    alike = own if len(own) == len(theirs) else shown
    return theirs[alike.index(wording)] if len(alike) == len(theirs) and wording in alike else None


def _words_of(wording: Wording) -> Source | None:
    source = wording.source
    if not source or not any("<" in each for each in source.texts):
        return source
    plural = source.plural and _untagged(source.plural)
    return Source(_untagged(source.singular), plural, source.context)


def _untagged(text: str) -> str:
    return splice(text, ((tag.start, tag.end, " " * (tag.name == "br")) for tag in find_tags(text)))


def _label(html: Tree, text: Tree, wording: Wording) -> Wording | None:
    """The one string that has these words, at most two more, and a colon."""
    own = [_untagged(each.forms[0]) for each in wordings_of(html) if each.source]
    words = _untagged(wording.forms[0])
    if not wording.source or wording.source.plural or own.count(words) > 1:
        return None
    # "Total before tax:" is the label of "Total before tax", and not of "Total".
    longer = tuple(each for each in own if len(each) > len(words))
    labels = [
        each
        for each in wordings_of(text)
        if each.source
        and not each.source.plural
        and re.fullmatch(re.escape(words) + _END_OF_LABEL, each.forms[0])
        and not each.forms[0].startswith(longer)
    ]
    return labels[0] if len(labels) == 1 else None


def _twin_link(html: Tree, text: Tree, node: Node) -> Span | None:
    link = _link(html, node)
    theirs = _occurrences(text, link) if link else []
    own = [each for each in html.nodes if theirs and _link(html, each) == link]
    return theirs[own.index(node)] if own and len(own) == len(theirs) else None


def _twin_include(html: Tree, text: Tree, node: Node) -> Span | None:
    """A partial's words are in the text file of the same name."""
    name = f"{node.tag.removesuffix('.mjml')}.txt"
    theirs = [(each.start, each.end) for each in text.nodes if each.tag == name]
    own = [each for each in html.nodes if theirs and each.tag == node.tag]
    return theirs[own.index(node)] if own and len(own) == len(theirs) else None


def _link(html: Tree, node: Node) -> str:
    href = written_attributes(html, node).get("href") if node.kind is NodeKind.ELEMENT else None
    return href.text if href and href.form in (ValueForm.LITERAL, ValueForm.VARIABLES) else ""


def _occurrences(text: Tree, typed: str) -> list[Span]:
    """Where the text part has these words, however its lines are wrapped."""
    pattern = re.sub(r"\\\{([\w\\.]+)\\\}", r"\\{\\{\\s*\1\\s*\\}\\}", re.escape(typed))
    pattern = pattern.replace("\\ ", r"\s+")
    found = re.finditer(rf"(?<![\w/]){pattern}(?![\w/?#-])", text.text)
    inside = [(piece.start, piece.end) for piece in text.pieces]
    return [m.span() for m in found if not any(start < m.start() < end for start, end in inside)]


def _twins(html: Tree, text: Tree, node: Node) -> list[tuple[int, Span]]:
    """Each text, link and include in the node that has a twin: its place, and the twin's."""
    wordings = (each for each in wordings_of(html) if node.start <= each.start < node.end)
    elements = (each for each in html.nodes if node.start <= each.start < node.end)
    twins = [(each.start, _twin(html, text, each)) for each in wordings]
    for each in elements:
        find = _twin_include if each.kind is NodeKind.CALL else _twin_link
        twins.append((each.start, find(html, text, each)))
    return [(at, span) for at, span in twins if span]


def _paragraphs(html: Tree, text: Tree, node: Node) -> Span | None:
    """The lines that say what the node does, if they say nothing else."""
    twins = [span for _, span in _twins(html, text, node)]
    if not twins:
        return None
    start = text.text.rfind("\n", 0, min(twins)[0]) + 1
    end = (text.text + "\n").index("\n", max(twins)[1])
    strings = (each.spans[0] for each in wordings_of(text) if each.source)
    foreign = [span for span in strings if start <= span[0] < end and span not in twins]
    words = splice(text.masked[start:end], ((a - start, b - start, "") for a, b in sorted(twins)))
    has_more = foreign or STATEMENT in words or re.search(r"[^\W\d]", words)
    return None if has_more else (start, end)
