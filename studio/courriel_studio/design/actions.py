"""Each thing that the panel can do, as changes to a page's drafts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from courriel.editing import structure, text_part
from courriel.editing.attributes import SIDES, set_asset, set_attribute, with_side
from courriel.editing.catalogs import carried_over, translated
from courriel.editing.spots import Spot
from courriel.editing.tree import tree_of
from courriel.editing.wording import reword, wordings_of
from courriel.english import English
from courriel.errors import TemplateError
from courriel.i18n.catalogs import Catalog, load_catalog
from courriel.i18n.languages import catalog_paths
from courriel.rendering.sources import mail_sources
from courriel.translating.strings import Strings
from courriel.utf8 import decode
from courriel_studio.design.fields import shorthand_of, tidy
from courriel_studio.design.scene import DesignScene, Landmarks, TemplateNode
from courriel_studio.shell.forms import Form
from courriel_studio.workspace.steps import Step


@dataclass
class Actions:
    """Each action gives the spots to select afterwards, or None to keep the selection."""

    scene: DesignScene
    step: Step
    form: Form
    text_is_behind: bool = False
    """Whether the text part should have changed too, and could not."""

    def run(self) -> list[str] | None:
        actions: dict[str, Callable[[], list[str] | None]] = {
            "attribute": self._set_attribute,
            "reword": self._reword,
            "up": partial(self._move, -1),
            "down": partial(self._move, 1),
            "duplicate": self._duplicate,
            "delete": self._delete,
            "insert": self._insert,
        }
        if self.form["action"] not in actions:
            raise TemplateError(
                English("there is no action %(action)r", action=self.form["action"])
            )
        return actions[self.form["action"]]()

    @property
    def _spots(self) -> list[str]:
        return self.form["spots"].split()

    def _selected(self) -> TemplateNode:
        return self.scene.require(self._spots, self.form["element"], Landmarks.from_form(self.form))

    def _set_attribute(self) -> None:
        place, name, side = self._selected(), self.form["name"], self.form["side"]
        tree, node = place.tree, place.node
        if asset := self.form["asset"]:
            self.step.write(place.path, set_asset(tree, node, name, asset))
            return
        value = tidy(name, self.form["value"])
        if side in SIDES:
            settings = self.scene.settings_of(self._spots)
            if f"{name}-{side}" in settings:  # `padding-top` would win over `padding`
                name = f"{name}-{side}"
            else:
                value = with_side(
                    shorthand_of(place, name, settings), side, [*value.split(), "0"][0]
                )
        variables = self.scene.variables if "{" in value else ()
        self.step.write(place.path, set_attribute(tree, node, name, value, variables))
        if name == "href":
            self._follow(place.template, text_part.relinked, node, value, variables)

    def _reword(self) -> None:
        scene, typed = self.scene, self.form.all("form")
        template, index = Spot.parse(self.form["text"])
        tree = scene.tree(template)
        wording = next(iter(wordings_of(tree)[index:]), None)
        expected = [text.split() for text in self.form.all("was")]
        if not wording or wording.forms[0].split() not in expected:
            raise TemplateError(
                English("that text has changed meanwhile"), hint=English("Select it again.")
            )
        if wording.source and scene.catalog:
            strings = Strings(scene.settings, scene.files)
            self._write_catalog(
                scene.catalog, translated(scene.catalog, strings, wording.source, typed)
            )
            return
        self.step.write(scene.project.path(template), reword(tree, wording, typed, scene.variables))
        self._follow(template, text_part.reworded, wording, typed, scene.variables)
        if wording.source:
            self._carry_over([each for each in (template, scene.text_part_of(template)) if each])

    def _carry_over(self, templates: list[str]) -> None:
        """Give the strings that this step has reworded their old translations, to review."""
        scene, changes = self.scene, []
        for template in templates:
            before = scene.tree(template)
            after = tree_of(self.step.read(scene.project.path(template)), before.suffix)
            pairs = zip(wordings_of(before), wordings_of(after), strict=False)
            changes += [(a.source, b.source) for a, b in pairs if a.source and b.source]
        strings = Strings(scene.settings, self.step.files_after())
        for old, new in dict.fromkeys(pair for pair in changes if pair[0] != pair[1]):
            for locale, path in catalog_paths(scene.settings).items():
                if catalog := load_catalog(path, locale, self.step.files_after()):
                    self._write_catalog(catalog, carried_over(catalog, strings, old, new))

    def _write_catalog(self, catalog: Catalog, data: bytes) -> None:
        if data != catalog.data:
            self.step.write(catalog.path, decode(data, catalog.path))

    def _move(self, step: int) -> list[str]:
        place = self._selected()
        edited = structure.move(place.tree, place.node, step)
        if other := structure.neighbour(place.node, step):
            self._follow(place.template, text_part.moved, place.node, other)
        return self._write(place.template, edited, self._spots[:-1])

    def _duplicate(self) -> list[str]:
        place = self._selected()
        edited = structure.duplicate(place.tree, place.node)
        self._follow(place.template, text_part.duplicated, place.node)
        return self._write(place.template, edited, self._spots[:-1])

    def _delete(self) -> list[str]:
        place = self._selected()
        edited = structure.delete(place.tree, place.node)
        self._follow(place.template, text_part.deleted, place.node)
        scene, text = self.scene, edited.text
        if place.template == scene.body:
            paths = mail_sources(scene.project, scene.frame.name, scene.files)
            others = (scene.tree(scene.template_of(each)) for each in paths if each != place.path)
            text = structure.without_idle_imports(place.tree, text, others)
        self.step.write(place.path, text)
        return []

    def _insert(self) -> list[str]:
        """The block goes in the mail's own file, as one in the layout would show in all mails."""
        scene, body = self.scene, self.scene.body
        if not body.endswith(".mjml"):
            raise TemplateError(
                English("blocks go in MJML mails only"), path=scene.project.path(body)
            )
        selection = scene.select(self._spots)
        lineage = selection.shown[0].lineage()[1:] if selection and selection.shown else []
        outward = [*self._spots[::-1], *(each.spots[-1] for each in lineage)]
        own = (scene.place(spot) for spot in outward if Spot.parse(spot).template == body)
        beside = next((place.node for place in own if place), None)
        edited = structure.insert(scene.tree(body), beside, self.form["source"], self.form["tag"])
        self._follow(body, text_part.inserted, edited.start, self.form["text"])
        return self._write(body, structure.with_header(edited, self.form["header"]))

    def _write(
        self, template: str, edited: structure.Edited, calls: Sequence[str] = ()
    ) -> list[str]:
        path = self.scene.project.path(template)
        self.step.write(path, edited.text)
        nodes = tree_of(edited.text, path.suffix).nodes if edited.start is not None else []
        node = next((each for each in nodes if each.start >= (edited.start or 0)), None)
        return [*calls, str(Spot(template, node.index))] if node else []

    def _follow(self, template: str, change: Callable[..., str | None], *arguments: object) -> None:
        """Make the same change in the text file beside the template, if there is one."""
        if twin := self.scene.text_part_of(template):
            text = change(self.scene.tree(template), self.scene.tree(twin), *arguments)
            if text is None:
                self.text_is_behind = True
            else:
                self.step.write(self.scene.project.path(twin), text)
