"""The texts that a template spells out, and rewording them in place."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from courriel.editing.jinja import STATEMENT, STRING, VALUE, VARIABLE, JinjaPiece
from courriel.editing.notation import (
    FIELD,
    SlipError,
    literal,
    read_markup,
    read_string,
    string_value,
    write_markup,
    write_string,
)
from courriel.editing.tree import Node, NodeKind, Tree
from courriel.english import English
from courriel.errors import TemplateError
from courriel.html import TokenKind, splice
from courriel.i18n.markup import find_tags
from courriel.i18n.placeholders import placeholders
from courriel.i18n.source import Source
from courriel.rendering.marked import uses_in
from courriel.rendering.syntax import GETTEXT_SIGNATURES

Span = tuple[int, int]

_TOKEN = re.compile(rf"{STRING}|(?:\.\s*)?\w+|\S", re.DOTALL)
_STRINGS = re.compile(rf"(?:(?:{STRING})\s*)+", re.DOTALL)
_KEYWORD_ARGUMENT = re.compile(r"(\w+)\s*=(?!=)\s*(.*)", re.DOTALL)
_FORMATTING = {"a", "b", "br", "code", "em", "i", "s", "small", "span", "strong", "sub", "sup", "u"}


@dataclass(frozen=True)
class Wording:
    """A call of `_()` or a similar function, a `{% trans %}` block, or untranslated text."""

    spans: tuple[Span, ...]
    """Where its singular is written, and its plural if it has one."""
    forms: tuple[str, ...]
    """Those texts, as a person would type them."""
    source: Source | None = None
    arguments: tuple[Span, ...] = ()
    """Where each argument is written, if it is a call."""
    index: int = 0

    @property
    def start(self) -> int:
        return self.spans[0][0]


@lru_cache(maxsize=256)
def wordings_of(tree: Tree) -> list[Wording]:
    blocks = [node for node in tree.nodes if node.kind is NodeKind.CONTROL and node.tag == "trans"]
    found = [call for piece in tree.pieces for call in _calls(tree.text, piece)]
    found += (wording for block in blocks for wording in _translated_block(tree, block))
    found += _plain_texts(tree, blocks)
    found.sort(key=lambda wording: wording.start)
    return [replace(wording, index=index) for index, wording in enumerate(found)]


def holder_of(tree: Tree, wording: Wording) -> Node | None:
    """The element of the same file that holds the text, in its content or in an attribute."""
    return next(
        (node for node in tree.around(wording.start) if node.kind is NodeKind.ELEMENT), None
    )


def reword(
    tree: Tree, wording: Wording, typed: Sequence[str], variables: Collection[str] = ()
) -> str:
    """`{name}` in what is typed prints that variable, if it is one of `variables`."""
    if len(typed) != len(wording.forms) or not all(form.strip() for form in typed):
        raise SlipError("empty")
    if wording.source and tree.suffix != ".txt":
        for old, new in zip(wording.forms, typed, strict=True):
            _check_tags(old, new)
    if wording.arguments:
        return splice(tree.text, _call_edits(tree.text, wording, typed, variables))
    if wording.source:  # a `{% trans %}` block prints plain names only, and can escape nothing
        variables = [name for name in variables if "." not in name]
        if any(re.search(r"\{([{%#]|$)", form.strip()) for form in typed):
            raise TemplateError(
                English("Jinja would read this '{' as code"), hint=English("Put a space after it.")
            )
    edits = []
    for (start, end), form in zip(wording.spans, typed, strict=True):
        if tree.suffix == ".txt" or wording.source:
            known = {*variables, *VARIABLE.findall(tree.text[start:end])}
            edits.append((start, end, as_plain_text(form.strip(), known)))
        else:
            edits.append((start, end, write_markup(tree.text[start:end], form.strip(), variables)))
    return splice(tree.text, edits)


def as_plain_text(typed: str, variables: Collection[str]) -> str:
    """Typed words as source for a subject or a text part, where no entity can escape a brace."""

    def spelt(match: re.Match[str]) -> str:
        if match[1] in variables:
            return f"{{{{ {match[1]} }}}}"
        return match[0] if match[1] else '{{ "{" }}'

    return re.sub(rf"{FIELD.pattern}|\{{(?=[{{%#]|$)", spelt, typed)


def _check_tags(old: str, new: str) -> None:
    """Tags in a string are sent as HTML: `<name>` would vanish, and a lone `<b>` would run on."""
    known = _FORMATTING | {tag.name for tag in find_tags(old)}
    before, after = _left_open(old), _left_open(new)
    for tag in find_tags(new):
        is_paired = tag.name == "br" or after[tag.name] in (0, before[tag.name])
        if tag.name not in known or not is_paired:
            raise SlipError("tag", tag.text)


def _left_open(text: str) -> Counter[str]:
    counts = Counter[str]()
    for tag in find_tags(text):
        counts[tag.name] += -1 if tag.kind is TokenKind.END_TAG else 1
    return counts


def _calls(text: str, piece: JinjaPiece) -> Iterator[Wording]:
    tokens = list(_TOKEN.finditer(text, piece.start, piece.end)) if piece.keyword != "#" else []
    for index, (name, following) in enumerate(pairwise(tokens)):
        if name[0] not in GETTEXT_SIGNATURES or following[0] != "(":
            continue
        arguments = _arguments(tokens, index + 2)
        parts = [part for part in GETTEXT_SIGNATURES[name[0]] if part != "count"]
        spans = dict(zip(parts, arguments, strict=False))
        if len(spans) < len(parts) or not all(_STRINGS.fullmatch(text, *s) for s in spans.values()):
            continue
        source = Source(**{part: _joined(text[slice(*span)]) for part, span in spans.items()})
        spans.pop("context", None)
        forms = tuple(map(read_string, source.texts))
        yield Wording(tuple(spans.values()), forms, source, tuple(arguments))


def _arguments(tokens: list[re.Match[str]], first: int) -> list[Span]:
    spans, depth = [], 0
    for index in range(first, len(tokens)):
        token = tokens[index][0]
        if not depth and token in (",", ")"):
            if index > first:
                spans.append((tokens[first].start(), tokens[index - 1].end()))
            if token == ")":
                return spans
            first = index + 1
        depth += (token in "([{") - (token in ")]}")
    return []


def _joined(strings: str) -> str:
    return "".join(map(string_value, re.findall(STRING, strings, re.DOTALL)))


def _translated_block(tree: Tree, block: Node) -> Iterator[Wording]:
    try:
        use = uses_in(tree.source_of(block).encode(), Path("trans.txt"))[0]
    except (TemplateError, IndexError):
        return
    cuts = [at for n in block.children if n.tag == "pluralize" for at in (n.start, n.end)]
    ends = [block.content_start, *cuts, block.content_end]
    spans = tuple(_stripped(tree.text, *span) for span in zip(ends[::2], ends[1::2], strict=True))
    bodies = (tree.text[slice(*span)] for span in spans)
    yield Wording(spans, tuple(VARIABLE.sub(r"{\1}", body) for body in bodies), use.source)


def _plain_texts(tree: Tree, translated: list[Node]) -> Iterator[Wording]:
    """Each run of words and plain variables, up to a tag or to any other Jinja."""
    computed = [
        (piece.start, piece.end)
        for piece in tree.pieces
        if piece.keyword == "{" and not VARIABLE.fullmatch(tree.text, piece.start, piece.end)
    ]
    raw = [node for node in tree.nodes if node.kind is NodeKind.CONTROL and node.tag == "raw"]
    mask = list(tree.masked)
    for start, end in [*computed, *((node.start, node.end) for node in [*translated, *raw])]:
        mask[start:end] = STATEMENT * (end - start)
    masked, runs = "".join(mask), re.compile(f"[^{STATEMENT}]+")
    for token in (token for token in tree.tokens if token.kind is TokenKind.TEXT):
        for run in runs.finditer(masked, token.start, token.end):
            if re.search(r"[^\W_]", read_markup(run[0].replace(VALUE, ""))):
                start, end = _stripped(tree.text, *run.span())
                yield Wording(((start, end),), (_shown(tree, tree.text[start:end]),))


def _shown(tree: Tree, source: str) -> str:
    return VARIABLE.sub(r"{\1}", source) if tree.suffix == ".txt" else read_markup(source)


def _stripped(text: str, start: int, end: int) -> Span:
    inner = text[start:end]
    return start + len(inner) - len(inner.lstrip(" \t\n")), start + len(inner.rstrip(" \t\n"))


def _call_edits(
    text: str, wording: Wording, typed: Sequence[str], variables: Collection[str]
) -> Iterator[tuple[int, int, str]]:
    """The strings change; a value that they no longer show goes, and a new one is passed."""
    assert wording.source
    before = placeholders(" ".join(wording.source.texts))
    keywords = {
        span: found
        for span in wording.arguments
        if (found := _KEYWORD_ARGUMENT.fullmatch(text, *span))
    }
    passed = {found[1]: found[2] for found in keywords.values()}
    spellings = {name: f"%({name})s" for name in passed} | before
    added: dict[str, str] = {}
    for variable in dict.fromkeys(FIELD.findall(" ".join(typed))):
        if variable in variables and variable not in spellings:
            name = _placeholder_name(variable, passed | added)
            spellings[variable] = f"%({name})s"
            if name not in passed:
                added[name] = variable

    strings = []
    for (start, end), form, old in zip(wording.spans, typed, wording.source.texts, strict=True):
        is_strict = "%%" in old or any(name in spellings for name in FIELD.findall(form))
        is_same = form == read_string(old)
        strings.append(old if is_same else write_string(form, spellings, is_strict=is_strict))
        if not is_same:
            yield start, end, literal(strings[-1], text[start])
    dropped = before.keys() - placeholders(" ".join(strings)).keys()
    for previous, span in pairwise(wording.arguments):
        if span in keywords and keywords[span][1] in dropped:
            yield previous[1], span[1], ""
    end = wording.arguments[-1][1]
    yield end, end, "".join(f", {name}={variable}" for name, variable in added.items())


def _placeholder_name(variable: str, passed: dict[str, str]) -> str:
    """`order.number` is passed as `number`, unless that name stands for something else."""
    name = variable.rpartition(".")[2]
    if not name.isidentifier() or passed.get(name, variable) != variable:
        name = variable.replace(".", "_")
    while passed.get(name, variable) != variable:
        name += "_"
    return name
