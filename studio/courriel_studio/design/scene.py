"""One preview of a mail, and the way from what it shows to the templates that wrote it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from courriel.editing.inspection import Inspection, Setting, Shown
from courriel.editing.spots import Spot
from courriel.editing.structure import source_of
from courriel.editing.text_part import text_part_name
from courriel.editing.tree import Node, NodeKind, Tree, tree_of
from courriel.english import English
from courriel.errors import CourrielError, TemplateError
from courriel.i18n.catalogs import Catalog, load_catalog
from courriel.i18n.languages import catalog_paths
from courriel.i18n.locales import source_locale
from courriel.project.mails import Project
from courriel.rendering.sources import mail_sources
from courriel.settings import Settings
from courriel.utf8 import decode
from courriel_studio.shell.forms import Form
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.frames import Frame
from courriel_studio.workspace.renders import Previews

_MAX_VARIABLES = 100


@dataclass(frozen=True)
class TemplateNode:
    """A node of a template."""

    template: str
    path: Path
    tree: Tree
    node: Node

    @property
    def spot(self) -> str:
        return str(Spot(self.template, self.node.index))

    @property
    def line(self) -> int:
        return self.tree.line_at(self.node.start)

    @property
    def is_call(self) -> bool:
        return self.node.kind is NodeKind.CALL

    @property
    def is_rule(self) -> bool:
        return any(node.tag == "mj-attributes" for node in self.node.ancestors())


@dataclass(frozen=True)
class Landmarks:
    """What a panel remembers of its element, so that it is found again once its file changes."""

    size: int
    """How many nodes the file has."""
    source: str
    twins: int
    """How many nodes have this source, with the element itself."""

    @classmethod
    def of(cls, place: TemplateNode) -> Self:
        source = source_of(place.tree, place.node)
        return cls(len(place.tree.nodes), source, len(_with_source(place.tree, source)))

    @classmethod
    def from_form(cls, form: Form) -> Self:
        return cls(form.number("size"), form["source_was"], form.number("twins"))


def _with_source(tree: Tree, source: str) -> list[int]:
    words = source.split()
    # Looking at the start first saves splitting the whole text of every section.
    alike = (node for node in tree.nodes if words and tree.text.startswith(words[0], node.start))
    return [node.index for node in alike if tree.source_of(node).split() == words]


@dataclass(frozen=True)
class Selection:
    spots: tuple[str, ...]
    place: TemplateNode
    shown: list[Shown]
    """Where the preview shows it. A rule in `mj-attributes`, or a branch not taken, is nowhere."""


class DesignScene:
    def __init__(
        self,
        settings: Settings,
        folders: Folders,
        previews: Previews,
        frame: Frame,
        drafts: Mapping[Path, bytes],
    ) -> None:
        self.settings, self.folders, self.frame = settings, folders, frame
        self.project = Project(settings)
        self.files = folders.files(drafts)
        self._previews, self.drafts = previews, drafts

    @cached_property
    def inspection(self) -> Inspection | None:
        """None while the mail has an error: the render on screen is then of older files."""
        preview = self.frame.preview(self._previews, self.drafts)
        return None if preview.error else preview.inspection

    @cached_property
    def body(self) -> str:
        name = self.frame.name
        return f"{name}/{self.project.mail_files(name, self.files).body.value}"

    @cached_property
    def languages(self) -> list[str]:
        """The source language, then each language that has a catalog."""
        return [source_locale(self.settings.default_locale), *catalog_paths(self.settings)]

    @cached_property
    def catalog(self) -> Catalog | None:
        """Where this preview's words are changed. None if that is in the templates."""
        paths = catalog_paths(self.settings)
        shown = [self.inspection.mail.locale] if self.inspection else []
        locale = next((each for each in [self.frame.locale, *shown] if each in paths), None)
        if not locale or locale == self.languages[0]:
            return None
        return load_catalog(paths[locale], locale, self.files)

    @cached_property
    def variables(self) -> dict[str, str]:
        """What a text or a link may print, with its value in the sample."""
        with suppress(CourrielError):  # the page shows it
            sample = self.project.sample(self.frame.name, self.frame.sample, self.files)
            return dict(list(_printable(sample))[:_MAX_VARIABLES])
        return {}

    @cached_property
    def sources(self) -> dict[str, list[Path]]:
        """The templates of each mail of the project."""
        found = {}
        for name in self.project.mails():
            with suppress(TemplateError):  # a folder whose name no mail may have
                found[name] = mail_sources(self.project, name, self.files)
        return found

    def tree(self, template: str) -> Tree:
        path = self.project.path(template)
        return tree_of(decode(self.files.read(path) or b"", path), path.suffix)

    def text_part_of(self, template: str) -> str | None:
        """The text file beside a template, if there is one."""
        twin = text_part_name(template)
        exists = twin != template and self.files.read(self.project.path(twin)) is not None
        return twin if exists else None

    def template_of(self, path: Path) -> str:
        return path.relative_to(self.project.root).as_posix()

    def place(self, spot: str) -> TemplateNode | None:
        template, index = Spot.parse(spot)
        tree = self.tree(template)
        if index >= len(tree.nodes) or tree.nodes[index].kind not in (
            NodeKind.ELEMENT,
            NodeKind.CALL,
        ):
            return None
        return TemplateNode(template, self.project.path(template), tree, tree.nodes[index])

    def spot_at(self, file: str, line: int, column: int) -> list[str]:
        """What a cursor in the code is on."""
        path = self.folders.path_of(file)
        if not path.is_relative_to(self.project.root) or path.suffix.lower() in (".json", ".txt"):
            return []
        tree = self.tree(self.template_of(path))
        lines = tree.text.split("\n")[: line - 1]
        node = tree.node_at(sum(len(each) + 1 for each in lines) + column)
        return [str(Spot(self.template_of(path), node.index))] if node else []

    def select(self, spots: Sequence[str]) -> Selection | None:
        """A click on HTML inside an MJML element selects its item or row, or else that element."""
        place = self.place(spots[-1]) if spots else None
        if not place:
            return None
        shown = self.inspection.find(spots) if self.inspection else []
        lineage = shown[0].lineage() if shown and not place.is_call else []
        if any(each.is_block for each in lineage):
            meant = next(each for each in lineage if each.is_block or each.is_item)
            if meant is not shown[0]:
                return self.select(meant.spots)
        return Selection(tuple(spots), place, shown)

    def followed(self, spots: Sequence[str], was: Landmarks) -> list[str]:
        """Where a selection is now. A spot is a node's number, so other edits can change it."""
        template, index = Spot.parse(spots[-1])
        tree = self.tree(template)
        twins = _with_source(tree, was.source)
        # An element that was edited in place leaves one twin fewer, and one that moved does not.
        has_moved = index not in twins and len(twins) == was.twins > 0
        if len(tree.nodes) == was.size and not has_moved:
            return list(spots)
        return [str(Spot(template, min(twins, key=lambda n: abs(n - index))))] if twins else []

    def require(self, spots: Sequence[str], tag: str, was: Landmarks) -> TemplateNode:
        """The node that a panel was showing, unless it has moved or its file has changed shape.

        This needs no render of the mail, so that a picked colour shows at once.
        """
        place = self.place(spots[-1]) if spots else None
        is_alike = place and (place.node.tag, len(place.tree.nodes)) == (tag, was.size)
        if not place or not is_alike or self.followed(spots, was) != list(spots):
            raise element_is_gone()
        return place

    def settings_of(self, spots: Sequence[str]) -> dict[str, Setting]:
        return self.inspection.settings_of(spots) if self.inspection else {}

    def mails_using(self, path: Path) -> list[str]:
        return [name for name, sources in self.sources.items() if path in sources]


def element_is_gone() -> TemplateError:
    return TemplateError(
        English("that element is no longer there"), hint=English("Select it again.")
    )


def _printable(values: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in values.items():
        if not key.isidentifier() or key.startswith("_") or isinstance(value, list | bool):
            continue
        if isinstance(value, Mapping):
            yield from _printable(value, f"{prefix}{key}.")
        elif value is not None:
            yield prefix + key, str(value)
