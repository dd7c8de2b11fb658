"""The names that a mail's templates may use. Each kind is looked up only when it is asked for."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from jinja2 import nodes

from courriel.editing.jinja import masked
from courriel.errors import TemplateError
from courriel.html import VOID_TAGS, TokenKind, scan
from courriel.project.files import Files
from courriel.project.mails import MAIL_FILES, Project
from courriel.rendering.app_filters import app_filters
from courriel.rendering.jinja.filters import builtin_filters
from courriel.rendering.jinja.formats import FORMAT_FILTERS
from courriel.rendering.sources import usages
from courriel.rendering.syntax import parse
from courriel.rendering.variables import mail_variables
from courriel.settings import Settings
from courriel.utf8 import decode

_LAYOUT = re.compile(r"""\{%[-+]?\s*extends\s+["']([^"']+)""")
_BLOCK = re.compile(r"\{%[-+]?\s*block\s+(\w+)")
_CLASS = re.compile(r"""<mj-class\b[^<>]*?\sname=["']([\w-]+)""")


@dataclass
class TemplateNames:
    settings: Settings
    files: Files
    mail: str
    sample: str
    path: Path
    """The file that is being typed in. It is often half written, so it is never parsed."""

    @property
    def is_partial(self) -> bool:
        return self.path.name not in MAIL_FILES

    @cached_property
    def variables(self) -> Mapping[str, object]:
        """Each variable with its value in the sample, or else with an example value."""
        known: dict[str, object] = {"locale": None, "dir": None, **self._project.globals}
        with suppress(TemplateError):
            shapes = mail_variables(self._project, self.mail, self.files).items()
            known |= {name: shape.example(name) for name, shape in shapes if shape.is_required}
        with suppress(TemplateError):
            known |= self._project.sample(self.mail, self.sample, self.files)
        return known

    @property
    def filters(self) -> list[str]:
        return sorted({*app_filters(self.settings), *FORMAT_FILTERS, *builtin_filters(html=True)})

    @property
    def assets(self) -> list[str]:
        folder = self._project.path("_assets")
        paths = (path for path in folder.rglob("[!.]*") if path.is_file())
        return sorted(path.relative_to(folder).as_posix() for path in paths)

    @property
    def shared_templates(self) -> list[str]:
        paths = self._project.template_files()
        others = (path for path in paths if path.name not in MAIL_FILES and path != self.path)
        return [path.relative_to(self._project.root).as_posix() for path in others]

    @property
    def classes(self) -> list[str]:
        texts = [self._text(self.path), *self._layouts()]
        return sorted({name for text in texts for name in _CLASS.findall(text)})

    @cached_property
    def blocks(self) -> Mapping[str, list[str]]:
        """The blocks of the file's layouts, each with the elements that are around it."""
        found: dict[str, list[str]] = {}
        for text in reversed(list(self._layouts())):
            mask, outer = masked(text), []
            for block in _BLOCK.finditer(text):
                if block[1] in found:  # the blocks that follow are nested in this inherited one
                    outer = found[block[1]]
                found.setdefault(block[1], outer + open_elements(mask[: block.start()]))
        return found

    def exports(self, template: str) -> list[str]:
        """The macros and the values that a partial offers to an import."""
        with suppress(TemplateError):
            path = self._project.path(template)
            tree = parse(self.files.read(path) or b"", path)
            macros = [node.name for node in tree.body if isinstance(node, nodes.Macro)]
            targets = [node.target for node in tree.body if isinstance(node, nodes.Assign)]
            return macros + [target.name for target in targets if isinstance(target, nodes.Name)]
        return []

    @cached_property
    def _project(self) -> Project:
        return Project(self.settings)

    def _layouts(self) -> Iterator[str]:
        """The texts of the file's layout, and of all that the layout uses."""
        named = _LAYOUT.findall(self._text(self.path))
        layouts = [self._project.markdown_layout] if self.path.suffix == ".md" else named
        return map(self._text, usages(self._project, layouts, self.files))

    def _text(self, path: Path) -> str:
        with suppress(TemplateError):
            return decode(self.files.read(path) or b"", path)
        return ""


def open_elements(markup: str) -> list[str]:
    """The elements that are still open at its end, from the outermost."""
    opened: list[str] = []
    for tag in scan(markup):
        if tag.kind is TokenKind.START_TAG and tag.name not in VOID_TAGS:
            opened += [] if tag.is_self_closing else [tag.name]
        elif tag.kind is TokenKind.END_TAG and tag.name in opened:
            del opened[len(opened) - 1 - opened[::-1].index(tag.name) :]
    return opened
