"""The blocks that one mail can take: the starters, fitted to its layout, and the project's own."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path, PurePosixPath
from textwrap import dedent

from jinja2 import Environment, FileSystemLoader, nodes

from courriel.editing.brand import Brand
from courriel.editing.jinja import imports_in
from courriel.editing.notation import literal
from courriel.editing.structure import block_name
from courriel.editing.text_part import text_part_name
from courriel.editing.tree import Node, NodeKind, tree_of
from courriel.english import English
from courriel.errors import TemplateError
from courriel.project.files import Files
from courriel.project.mails import Project
from courriel.rendering.mjml.vocabulary import CHILDREN
from courriel.rendering.sources import usages
from courriel.rendering.syntax import parse
from courriel.utf8 import decode
from courriel_studio.blocks.plain_text import plain_text
from courriel_studio.workspace.images import Image

STARTERS = (
    *("heading", "text", "button", "image", "two_columns", "three_columns", "lines"),
    *("callout", "code", "steps", "quote", "divider", "space", "footer"),
)

_COLUMNS_FILE = "_partials/columns.mjml"
_COLUMNS_CALL = "{% call columns("
_WIDEST_COLUMN = 600

_starters = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "starters"),
    block_start_string="[%",
    block_end_string="%]",
    variable_start_string="[[",
    variable_end_string="]]",
    comment_start_string="[#",
    comment_end_string="#]",
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


@dataclass(frozen=True)
class Block:
    id: str
    source: str
    tag: str
    """The MJML element that it amounts to, which tells where it may go."""
    text: str
    """Its lines for the text part."""
    header: str = ""
    """The import that it needs."""
    name: str = ""
    file: str = ""
    """The partial that it comes from. A starter block has no name and no file."""


class Library:
    def __init__(
        self, project: Project, mail: str, files: Files, unsaved: Iterable[Path] = ()
    ) -> None:
        self._brand = Brand.of(project, files, unsaved=unsaved)
        self._project = project
        sources = usages(project, [f"{mail}/body.mjml"], files)
        texts = {path: decode(files.read(path) or b"", path) for path in sources}
        documents = (path for path, text in texts.items() if "<mj-body" in text)
        if not (document := next(documents, None)):
            raise TemplateError(
                English("the mail %(mail)r has no <mj-body> to put a block in", mail=mail)
            )
        self.document, self.document_text = document, texts[document]
        """The template that has the mail's <mj-body>: its layout, or else its own body."""
        self._body_text = next(iter(texts.values()))
        self._all_text = "".join(texts.values())
        is_branded = self._brand.layout and project.path(self._brand.layout) == document
        self.colors = self._brand.colors() if is_branded else {}
        self.room = self._room_for_content()

    def starters(self) -> list[Block]:
        # Three would be too narrow without MJML's own columns, which stack on a phone.
        ids = (id for id in STARTERS if (id, self.room) != ("three_columns", "column"))
        return [self._starter(id) for id in ids if id != "image"]

    def image(self, image: Image, description: str) -> Block:
        """MJML stretches an image to its column, which would blur a small one."""
        description = " ".join(description.split())
        return self._starter(
            "image",
            image=literal(image.name, "'"),
            alt=description and "{{ _(" + _description_string(description) + ") }}",
            width=image.width if image.width < _WIDEST_COLUMN else None,
        )

    def own(self) -> list[Block]:
        """The project's partials and macros that print what may go in this mail."""
        blocks: list[Block] = []
        for file, text in self._brand.texts.items():
            is_markup = file.endswith((".mjml", ".html", ".jinja", ".jinja2", ".j2"))
            if is_markup and "<mj-body" not in text and not file.startswith("_layouts/"):
                with suppress(TemplateError):  # it does not parse, which `check` reports
                    blocks += self._blocks_in(file, text)
        return [block for block in blocks if self._fits(block)]

    def find(self, id: str) -> Block | None:
        if id in STARTERS and id != "image":
            return self._starter(id)
        return next((block for block in self.own() if block.id == id), None)

    def _fits(self, block: Block) -> bool:
        if block.tag == "mj-section" and _COLUMNS_CALL in self._brand.texts[block.file]:
            return self.room == "card"
        fits_body = self.room == "body" and block.tag in CHILDREN["mj-body"]
        return fits_body or block.tag in CHILDREN["mj-column"]

    def _room_for_content(self) -> str:
        """Where the layout puts a mail's content, which decides how columns can be made.

        It is `body` if sections may go there, `card` in the starter's card, and else `column`.
        """
        tree = tree_of(self.document_text)
        blocks = (
            node for node in tree.nodes if node.kind is NodeKind.FIXED and node.tag == "block"
        )
        content = next((node for node in blocks if block_name(tree, node) == "content"), None)
        around = [node.tag for node in content.ancestors()] if content else []
        if not {"mj-column", "mj-hero"}.intersection(around):
            return "body"
        has_macro = "macro columns(" in self._brand.texts.get(_COLUMNS_FILE, "")
        is_card = around[:3] == ["mj-column", "mj-section", "mj-wrapper"]
        return "card" if has_macro and is_card else "column"

    def _starter(self, id: str, **values: object) -> Block:
        look = {
            "room": self.room,
            "colors": self.colors,
            "classes": re.findall(r"""<mj-class\s+name=["']([\w-]+)""", self._all_text),
            "styles_tables": re.search(r"<mj-table\b[^<>]*\bcolor=[^<>]*/>", self._all_text),
        }
        parts = _starters.get_template("parts.jinja").make_module(look)
        source = _starters.get_template(f"{id}.mjml").render(look, parts=parts, **values).strip()
        if source.startswith(_COLUMNS_CALL):
            header = f'{{% from "{_COLUMNS_FILE}" import columns %}}'
            return Block(id, source, "mj-section", plain_text(source), header)
        return Block(id, source, _first_tag(tree_of(source).root), plain_text(source))

    def _blocks_in(self, file: str, text: str) -> Iterator[Block]:
        template = parse(text.encode(), self._project.path(file))
        macros = {node.name: node for node in template.body if isinstance(node, nodes.Macro)}
        tree = tree_of(text)
        for node in (node for node in tree.root.children if node.tag == "macro"):
            macro = macros.get(block_name(tree, node))
            body = text[node.content_start : node.content_end]
            if macro and macro.name[0] != "_" and "caller(" not in body:
                yield self._macro_block(file, macro, _first_tag(node))
        if not macros and (tag := _first_tag(tree.root)):
            twin = text_part_name(file)
            lines = plain_text(dedent(text), imported_names(text))
            lines = include_of(twin) if twin in self._brand.texts else lines
            source, tag = _placed(include_of(file), tag)
            yield Block(file, source, tag, lines, name=PurePosixPath(file).stem, file=file)

    def _macro_block(self, file: str, macro: nodes.Macro, tag: str) -> Block:
        """A call of the macro. Each required argument gets words to replace, or a link."""
        places = cycle(("first", "second", "third"))
        arguments = [
            '"https://example.com/"'
            if re.search("url|href|link", argument.name)
            else f'_("Your {next(places)} text")'
            for argument in macro.args[: len(macro.args) - len(macro.defaults)]
        ]
        alias = re.sub(r"\W|^(?=\d)", "_", PurePosixPath(file).stem)
        named = rf"""\{{%[-+]?\s*import\s+["']{re.escape(file)}["']\s+as\s+(\w+)"""
        imported = re.search(named, self._body_text)
        header = "" if imported else f"{{% import {literal(file, chr(34))} as {alias} %}}"
        call = f"{imported[1] if imported else alias}.{macro.name}({', '.join(arguments)})"
        source, tag = _placed(f"{{{{ {call} }}}}", tag)
        lines = " · ".join(f"{{{{ {argument} }}}}" for argument in arguments)
        return Block(f"{file}#{macro.name}", source, tag, lines, header, macro.name, file)


def _description_string(words: str) -> str:
    """The words as a Jinja string. Quotes and angle brackets would break the `alt` around it."""
    words = re.sub(r'"([^"]*)"', r"“\1”", words).translate(str.maketrans("<>\"'", "‹›”’"))
    return literal(words.replace("%(", "% ("), "'")


def include_of(file: str) -> str:
    return "{% include " + literal(file, '"') + " %}"


def imported_names(text: str) -> frozenset[str]:
    return frozenset().union(*imports_in(text).values())


def _first_tag(node: Node) -> str:
    """The element that it begins with, be it inside a condition or a loop."""
    for child in node.children:
        if child.kind is NodeKind.ELEMENT:
            return child.tag
        if child.kind is NodeKind.CALL and child.tag == "columns":
            return "mj-section"
        if child.kind is not NodeKind.FIXED and (tag := _first_tag(child)):
            return tag
    return ""


def _placed(source: str, tag: str) -> tuple[str, str]:
    """A block that prints plain HTML is wrapped: rows in an mj-table, the rest in an mj-text."""
    if not tag or tag.startswith("mj-") or tag in ("html", "head", "style", "meta"):
        return source, tag
    holder = "mj-table" if tag == "tr" else "mj-text"
    return f"<{holder}>\n  {source}\n</{holder}>", holder
