"""Keeping the text part in step with an edit of the HTML part.

A twin is what the text part has for a text, link, value, loop or partial of the HTML part. A text's
twin is the same string without its tags, the same words, or a label made of those words, as
"Pay here:" is for the button "Pay".

Where the text part words a thing in its own way, it is left alone. The function then gives None,
so that the person can be told. `html` and `text` are always the two templates before the edit.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from html import unescape
from itertools import count
from pathlib import PurePosixPath

from courriel.editing.attributes import ValueForm, written_attributes
from courriel.editing.jinja import STATEMENT, STRING, VALUE, VARIABLE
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
from courriel.html import TokenKind, splice
from courriel.i18n.markup import find_tags
from courriel.i18n.source import Source

_NUMBERED = re.compile(r"(?:^\d{1,4}\. .*\n?)+", re.MULTILINE)
_END_OF_LABEL = re.compile(r"( \w+){0,2}\s?:.*")
_VALUE_ALONE = re.compile(rf"^[ \t]*({VARIABLE.pattern})[ \t]*$", re.MULTILINE)


def text_part_name(template: str) -> str:
    """The name of the text file that goes with a body or a partial."""
    return str(PurePosixPath(template).with_suffix(".txt"))


def says_too(html: Tree, text: Tree, wording: Wording) -> bool:
    """Whether rewording this in the HTML part rewords it in the text part."""
    return bool(_twin(html, text, wording) or _label(html, text, wording))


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


def relinked(
    html: Tree, text: Tree, node: Node, link: str, variables: Collection[str]
) -> str | None:
    span = _twin_link(html, text, node)
    if not span or not link.strip():
        return None if _says_something(html, text, node) else text.text
    known = {*variables, *VARIABLE.findall(text.text, *span)}
    return splice(text.text, [(*span, as_plain_text(link.strip(), known))])


def moved(html: Tree, text: Tree, node: Node, other: Node) -> str | None:
    """The text part once two neighbours have changed places."""
    if not _says_something(html, text, node) or not _says_something(html, text, other):
        return text.text
    first, second = (_lines_of(html, text, n) for n in sorted([node, other], key=lambda n: n.start))
    if not first or not second:
        return None
    if second[1] <= first[0]:  # the text part has them in the new order already
        return text.text
    if not text.text[first[1] : second[0]].isspace():  # they are not neighbours there
        return None
    return _renumbered(text.text, swapped(text.text, first, second), first[0])


def duplicated(html: Tree, text: Tree, node: Node) -> str | None:
    if not (span := _lines_of(html, text, node)):
        return None if _says_something(html, text, node) else text.text
    gap = "\n" if node.tag in ("li", "tr") else "\n\n"
    copied = splice(text.text, [(span[1], span[1], gap + text.text[slice(*span)])])
    return _renumbered(text.text, copied, span[0])


def deleted(html: Tree, text: Tree, node: Node) -> str | None:
    if not (span := _lines_of(html, text, node)):
        return None if _says_something(html, text, node) else text.text
    return _renumbered(text.text, without(text.text, *span), span[0])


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


def _says_something(html: Tree, text: Tree, node: Node) -> bool:
    """Whether a text part should mention this element. It has no use for a divider or a logo."""
    shown = (each for each in html.tokens if each.kind is TokenKind.TEXT)
    content = (each.text for each in shown if node.start <= each.start < node.end)
    has_content = any(re.search(rf"[^\W_]|{VALUE}", unescape(each)) for each in content)
    is_printed = html.masked.startswith(VALUE, node.start)  # the call of a macro
    return has_content or is_printed or bool(_twins(html, text, node))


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
        own = _by_words(html)[words]
        theirs = [each.spans[0] for each in _by_words(text).get(words, [])]
    else:
        own = [each for each in wordings_of(html) if each.forms == wording.forms]
        theirs = _occurrences(text, wording.forms[0])
    # A preheader or an image's description may repeat a sentence that the text part has once.
    shown = [each for each in own if (n := holder_of(html, each)) and n.content_start <= each.start]
    alike = own if len(own) == len(theirs) else shown
    return theirs[alike.index(wording)] if len(alike) == len(theirs) and wording in alike else None


@lru_cache(maxsize=8)
def _by_words(tree: Tree) -> dict[Source | None, list[Wording]]:
    found: dict[Source | None, list[Wording]] = {}
    for wording in wordings_of(tree):
        found.setdefault(_words_of(wording), []).append(wording)
    return found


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
    if not wording.source or wording.source.plural:
        return None
    words = _untagged(wording.forms[0])
    labels = [
        each
        for each in wordings_of(text)
        if each.forms[0].startswith(words)
        and each.source
        and not each.source.plural
        and _END_OF_LABEL.fullmatch(each.forms[0], len(words))
    ]
    if not labels:
        return None
    shown = (each for each in wordings_of(html) if each.source and holder_of(html, each))
    own = [_untagged(each.forms[0]) for each in shown]
    # "Total before tax:" is the label of "Total before tax", and not of "Total".
    longer = tuple(each for each in own if len(each) > len(words))
    labels = [each for each in labels if not each.forms[0].startswith(longer)]
    return labels[0] if len(labels) == 1 and own.count(words) < 2 else None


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


def _twin_tags(html: Tree, text: Tree, node: Node) -> list[Span]:
    """The two tags of the loop or condition that begins just as this one does."""

    def opening(tree: Tree, each: Node) -> list[str]:
        return tree.text[each.start : each.content_start].split()

    own, theirs = (
        [n for n in tree.nodes if n.tag == node.tag and opening(tree, n) == opening(html, node)]
        for tree in (html, text)
    )
    if len(own) != len(theirs):
        return []
    twin = theirs[own.index(node)]
    return [(twin.start, twin.content_start), (twin.content_end, twin.end)]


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


def _twin_values(html: Tree, text: Tree) -> Iterator[tuple[int, Span]]:
    """A variable that has a line to itself, such as a code, is the twin of its only use."""
    code = [
        (piece.start, re.sub(STRING, "", html.text[piece.start : piece.end]))
        for piece in html.pieces
        if piece.keyword == "{"
    ]
    lines = list(_VALUE_ALONE.finditer(text.text))
    for line in lines:
        name = re.compile(rf"(?<![\w.]){re.escape(line[2])}(?![\w.=(])")
        uses = [start for start, source in code if name.search(source)]
        if len(uses) == 1 and sum(each[2] == line[2] for each in lines) == 1:
            yield uses[0], line.span(1)


def _twins(html: Tree, text: Tree, node: Node) -> list[tuple[int, Span]]:
    """For each thing in the node that has a twin: where it starts, and the twin's span."""
    twins: list[tuple[int, Span | None]] = list(_twin_values(html, text))
    for wording in (each for each in wordings_of(html) if node.start <= each.start < node.end):
        span = _twin(html, text, wording)
        label = None if span else _label(html, text, wording)
        twins.append((wording.start, label.spans[0] if label else span))
    for each in (each for each in html.nodes if node.start <= each.start < node.end):
        if each.kind is NodeKind.CONTROL:
            twins += ((each.start, span) for span in _twin_tags(html, text, each))
        else:
            find = _twin_include if each.kind is NodeKind.CALL else _twin_link
            twins.append((each.start, find(html, text, each)))
    return [(at, span) for at, span in twins if span and node.start <= at < node.end]


def _lines_of(html: Tree, text: Tree, node: Node) -> Span | None:
    """The lines that say all that the node says, and nothing else."""
    twins = _twins(html, text, node)
    if not twins or not _is_all_there(html, node, {at for at, _ in twins}):
        return None
    spans = [span for _, span in twins]
    start = text.text.rfind("\n", 0, min(spans)[0]) + 1
    end = (text.text + "\n").index("\n", max(end for _, end in spans))
    strings = (each.spans[0] for each in wordings_of(text) if each.source)
    if any(start <= span[0] < end and span not in spans for span in strings):
        return None
    rest = list(text.masked)
    for first, last in spans:
        rest[first:last] = " " * (last - first)
    if re.search(rf"[^\W\d]|{STATEMENT}", "".join(rest[start:end])):
        return None
    link = _twin_link(html, text, node)
    if link and text.text[start:end].strip() == text.text[slice(*link)]:
        return _with_introduction(html, text, start, end)
    return start, end


def _is_all_there(html: Tree, node: Node, twinned: Collection[int]) -> bool:
    """Whether each of its texts and loops has a twin. A link's address may stand for its words."""
    for wording in (each for each in wordings_of(html) if node.start <= each.start < node.end):
        holder = holder_of(html, wording)
        is_optional = holder and (wording.start < holder.content_start or holder.start in twinned)
        if wording.start not in twinned and not is_optional:
            return False
    loops = (each for each in html.nodes if each.tag == "for")
    return all(each.start in twinned for each in loops if node.start <= each.start < node.end)


def _with_introduction(html: Tree, text: Tree, start: int, end: int) -> Span | None:
    """A bare link's line, with the line above if that introduces it, as "See it here:" does."""
    above = text.text.rfind("\n", 0, max(start - 1, 0)) + 1
    line = text.masked[above:start]
    strings = [each for each in wordings_of(text) if each.source and above <= each.start < start]
    words = strings[0].forms[0] if strings else line
    is_anothers = any(above <= span[0] < start for _, span in _twins(html, text, html.root))
    if is_anothers or not re.search(r"\w", words):
        return start, end
    is_label = len(strings) < 2 and words.rstrip().endswith(":") and STATEMENT not in line
    return (above, end) if is_label else None
