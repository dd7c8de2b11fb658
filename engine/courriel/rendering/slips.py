"""Saying what is really wrong when Jinja cannot parse a template."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, TemplateSyntaxError

from courriel.english import English
from courriel.errors import TemplateError

_PAIRED = ("autoescape", "block", "call", "filter", "for", "if", "macro", "set", "trans", "with")
_GOES_INSIDE = {"else": ("if", "for"), "elif": ("if",), "pluralize": ("trans",)}

_IF = "{% if x %}...{% else %}...{% endif %}"
_FOR = "{% for item in items %}...{% else %}...{% endfor %}"
# What Handlebars, Mustache, Go, Liquid and Django write, and how Jinja writes it.
_OTHER_LANGUAGES = {
    r"\{\{[~\s]*[#/]\s*(?:each|for)|\{\{-?\s*range\s+[.$]|\{%-?\s*empty\b": _FOR,
    r"\{\{[~\s]*(?:[#/]\s*unless|\^)|\{%-?\s*(?:end)?unless\b": "{% if not x %}...{% endif %}",
    r"\{\{[~\s]*[#/]\s*with": "{% with y = x %}...{% endwith %}",
    r"\{\{[~\s]*[#/]|\{\{-?\s*(?:else\s+)?if\s": _IF,
    r"\{\{[~\s]*>": '{% include "_partials/name.mjml" %}',
    r"\{\{[~\s]*!|\{%-?\s*comment\b": English("{# a comment #}"),
    r"\{\{\{\s*[\w.]+\s*\}\}\}|\{\{\s*&": "{{ x|safe }}",
    r"\{\{-?\s*\.\w": English("{{ name }}, with no dot before it"),
    r"\{[{%][^{}]{0,200}\|\s*\w+\s*:": English('{{ x|default("none") }}, with brackets'),
    r"\{%-?\s*(?:elsif|else\s*if)\b": "{% elif x %}",
    r"\{%-?\s*assign\b": "{% set x = 1 %}",
    r"\{%-?\s*blocktrans": "{% trans %}...{% endtrans %}",
    r"\{%-?\s*trans(?:late)?\s+[\"']": '{{ _("Text") }}',
    r"\{%-?\s*static\b": '{{ asset("logo.png") }}',
    r"\{%-?\s*url\b": English("{{ url }}, with the address in the context"),
    r"\{%-?\s*load\b": English("nothing, since it needs no {% load %}"),
}


@dataclass(frozen=True)
class _Statement:
    name: str
    line: int
    indent: int
    words: list[str]


def explain_syntax(
    error: TemplateSyntaxError, text: str, path: Path, parser: Environment
) -> TemplateError:
    message, lines = error.message or English("invalid Jinja syntax"), text.split("\n")
    left_open = _left_open(list(_statements(text, lines, parser)), error)
    line = left_open.line if left_open else error.lineno
    for pattern, advice in _OTHER_LANGUAGES.items():
        if found := re.search(pattern, "".join(lines[line - 1 : line])):
            written = re.split(r"(?<=\})(?!\})", found.string[found.start() :], maxsplit=1)[0]
            message = English("%(written)s is not Jinja", written=written[:60])
            hint = English("Jinja writes %(advice)s.", advice=advice)
            return TemplateError(message, path=path, line=line, hint=hint)
    if left_open:
        message = English("this {% %(name)s %} is not closed", name=left_open.name)
        hint = English("Add {% end%(name)s %}.", name=left_open.name)
        return TemplateError(message, path=path, line=line, hint=hint)
    return TemplateError(message, path=path, line=line)


def _statements(text: str, lines: list[str], parser: Environment) -> Iterator[_Statement]:
    words: list[str] = []
    start = 1
    with suppress(TemplateSyntaxError):  # those before it are enough
        for line, kind, value in parser.lex(text):
            if kind == "block_begin":
                words, start = [], line
            elif kind == "block_end" and words:
                whole = lines[start - 1]
                yield _Statement(words[0], start, len(whole) - len(whole.lstrip()), words[1:])
            elif kind != "whitespace":
                words = [*words[:20], value]


def _left_open(statements: list[_Statement], error: TemplateSyntaxError) -> _Statement | None:
    """Jinja only notices at the first tag that does not fit, or at the end of the file."""
    stack: list[_Statement] = []
    # When an inner tag lacks its end, Jinja closes it with the end of the outer one, and blames the
    # outer one. Indentation shows this. For the line of each such outer tag, here is the inner one.
    culprits: dict[int, _Statement] = {}
    for each in statements:
        if each.line > error.lineno:
            break
        owners = _GOES_INSIDE.get(each.name, ())
        if each.name.startswith("end"):
            owners = (each.name[3:],)
        if stack and stack[-1].name == "trans" and "trans" not in owners:
            return stack[-1]  # it can hold no other statement
        if each.name in _PAIRED and not _is_assignment(each):
            stack.append(each)
        elif owners:
            fitting = [opened for opened in stack if _fits(each, opened, owners)]
            if not fitting:
                return None
            if fitting[-1] is not stack[-1]:
                return culprits.get(stack[-1].line, stack[-1])
            if each.name.startswith("end"):
                closed = stack.pop()
                if stack and each.indent == stack[-1].indent != closed.indent:
                    culprits.setdefault(stack[-1].line, culprits.get(closed.line, closed))
    is_at_end = (error.message or "").startswith(("Unexpected end of", "unclosed translation"))
    return culprits.get(stack[-1].line, stack[-1]) if stack and is_at_end else None


def _fits(statement: _Statement, opened: _Statement, owners: tuple[str, ...]) -> bool:
    is_named = statement.name == "endblock" and statement.words
    return opened.name in owners and (not is_named or statement.words[:1] == opened.words[:1])


def _is_assignment(statement: _Statement) -> bool:
    signs = [word for word in statement.words if word in ("=", "|")]
    return statement.name == "set" and signs[:1] == ["="]
