"""Which templates make a mail, and what each uses, read from its tree without running it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path

from jinja2 import nodes

from courriel.errors import TemplateError
from courriel.html import TokenKind
from courriel.project.files import Files
from courriel.project.mails import TEMPLATE_SUFFIXES, BodyFormat, Project
from courriel.rendering.outline import EXPRESSION, included_name, outline
from courriel.rendering.syntax import all_nodes, parse


@dataclass(frozen=True)
class Usage:
    """What one template names. Each dict gives a line for each name."""

    data: bytes
    path: Path
    templates: dict[str, int]
    """Its layouts and partials. In a name that is computed, `*` stands for the unknown part."""
    assets: dict[str, int]
    blocks: dict[str, int]
    overrides: dict[str, int]
    """The blocks that only show if its layout has them."""
    words: dict[str, int]
    """Each variable, attribute and key that it mentions, with the first line that does."""


def mail_sources(project: Project, name: str, files: Files) -> list[Path]:
    """The mail's own files, then the layouts and partials that they name."""
    starts = _starts(project, name, files)
    return list(usages(project, [*starts, *chain(*starts.values())], files))


def usages_by_part(
    project: Project, name: str, files: Files
) -> dict[str, dict[Path, Usage | None]]:
    """For each of the mail's files, by its name, the templates that make that part."""
    return {
        start.rpartition("/")[2]: usages(project, [start, *layouts], files)
        for start, layouts in _starts(project, name, files).items()
    }


def _starts(project: Project, name: str, files: Files) -> dict[str, list[str]]:
    """Each of the mail's files. A Markdown body comes with the layout that the settings give it."""
    return {
        f"{name}/{file}": [project.markdown_layout] if file == BodyFormat.MARKDOWN.value else []
        for file in project.mail_files(name, files).names
    }


def usages(project: Project, templates: Iterable[str], files: Files) -> dict[Path, Usage | None]:
    """These templates and all that they name, with `None` for one that does not parse."""
    found: dict[Path, Usage | None] = {}
    queue = list(templates)
    for template in queue:
        with suppress(TemplateError):  # rendering reports it
            path = project.path(template)
            if path not in found and (data := files.read(path)) is not None:
                found[path] = None
                found[path] = used = _usage(data, path, template)
                queue += (name for named in used.templates for name in _matching(project, named))
    return found


def _matching(project: Project, pattern: str) -> list[str]:
    if "*" not in pattern:
        return [pattern]
    project.path(pattern)  # raises an error if it leads out of the templates folder
    paths = (path for path in project.root.glob(pattern) if path.suffix in TEMPLATE_SUFFIXES)
    return sorted(path.relative_to(project.root).as_posix() for path in paths)


@lru_cache(maxsize=4096)
def _usage(data: bytes, path: Path, template: str) -> Usage:
    tree = parse(data, path)
    words: dict[str, int] = {}
    assets, blocks = {}, {}
    templates = _included(data, path, template) if b"<mj-include" in data else {}
    if path.suffix == ".html":
        # The `*` makes the file optional, since an MJML mail does not follow such a link.
        templates |= {f"{name}*": line for name, line in _linked(data, path, template).items()}
    for node in all_nodes(data, path):
        match node:
            case nodes.Name(name=word) | nodes.Getattr(attr=word) | nodes.Const(value=str(word)):
                words.setdefault(word, node.lineno)
            case nodes.Extends() | nodes.Include() | nodes.Import() | nodes.FromImport():
                # A name in a list, or with `ignore missing`, need not exist. It gets a `*` too.
                optional = getattr(node, "ignore_missing", False)
                for name in _names(node.template, optional):
                    templates[name] = node.lineno
            case nodes.Call(node=nodes.Name(name="asset"), args=[nodes.Const(value=str(name))]):
                assets[name] = node.lineno
            case nodes.Block():
                blocks[node.name] = node.lineno
    extends = any(isinstance(node, nodes.Extends) for node in tree.body)
    overrides = {n.name: n.lineno for n in tree.body if extends and isinstance(n, nodes.Block)}
    return Usage(data, path, templates, assets, blocks, overrides, words)


def _included(data: bytes, path: Path, template: str) -> dict[str, int]:
    written, names = outline(data, path), {}
    for tag in written.includes():
        if tag.kind is TokenKind.START_TAG and (relative := tag.get("path")):
            pattern = re.sub(r"\*+", "*", EXPRESSION.sub("*", relative))
            names[included_name(template, pattern)] = written.line_at(tag.start)
    return names


def _linked(data: bytes, path: Path, template: str) -> dict[str, int]:
    written = outline(data, path)
    return {
        included_name(template, tag.get("href") or ""): written.line_at(tag.start)
        for tag in written.linked_sheets()
    }


def _names(node: nodes.Expr | None, optional: bool) -> list[str]:
    match node:
        case nodes.Const(value=str(name)):
            return [f"{name}*" if optional else name]
        case nodes.List() | nodes.Tuple():
            return [name for item in node.items for name in _names(item, True)]
        case nodes.CondExpr():
            return _names(node.expr1, optional) + _names(node.expr2, optional)
        case nodes.Concat(nodes=[nodes.Const(), *_]):
            parts = (
                str(part.value) if isinstance(part, nodes.Const) else "*" for part in node.nodes
            )
            return [re.sub(r"\*+", "*", "".join(parts))]
    return []
