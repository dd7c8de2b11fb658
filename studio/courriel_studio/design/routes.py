from collections.abc import Mapping
from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from courriel.editing import structure
from courriel.editing.notation import SlipError
from courriel.rendering.mjml.vocabulary import CHILDREN
from courriel.settings import Settings
from courriel_studio.design.actions import Actions
from courriel_studio.design.fields import fields_of
from courriel_studio.design.outline import around, inside
from courriel_studio.design.scene import DesignScene, Landmarks, Selection, element_is_gone
from courriel_studio.design.texts import inbox_texts, text_at, text_field, texts_in
from courriel_studio.shell.forms import Form, form_route
from courriel_studio.shell.rendering import render
from courriel_studio.workspace.drafts import Drafts, page_of
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.frames import Frame
from courriel_studio.workspace.images import images_of
from courriel_studio.workspace.renders import Previews
from courriel_studio.workspace.steps import Step


@dataclass(frozen=True)
class Design:
    """Each request names the preview that the person is working in, by its frame's URL."""

    settings: Settings
    folders: Folders
    drafts: Drafts
    previews: Previews

    def routes(self) -> list[Route]:
        return [
            form_route("/design/panel", self.panel),
            form_route("/design/rewording", self.rewording),
            form_route("/design/edit", self.edit),
        ]

    def panel(self, request: Request, form: Form) -> Response:
        """For the element with these `spots`, or else the one at this `file` and `line`."""
        scene, spots = self._scene(request, form), form["spots"].split()
        if form["file"]:
            spots = scene.spot_at(form["file"], form.number("line") or 1, form.number("column"))
        elif spots and form["size"]:
            spots = scene.followed(spots, Landmarks.from_form(form))
        selection = scene.select(spots)
        context = {
            **_shared(scene),
            "locales": [
                each for each in dict.fromkeys(form["locales"].split()) if each in scene.languages
            ],
            "selection": selection,
            "clicked": scene.place(spots[-1]) if selection else None,
            "inside": inside(scene, selection),
            **(_about(scene, selection) if selection else {"inbox": inbox_texts(scene)}),
        }
        return render(request, "design/pages/panel.html", context)

    def rewording(self, request: Request, form: Form) -> Response:
        """The form for the text that was double-clicked, in an element or in the inbox line."""
        scene, texts, place = self._scene(request, form), [], None
        if form["part"]:
            texts = inbox_texts(scene).get(form["part"], [])
        elif selection := scene.select(form["spots"].split()):
            place, turn = selection.place, form.number("turn")
            for shown in selection.shown[turn : turn + 1]:
                texts = text_at(scene, shown, form["before"])
        else:
            raise element_is_gone()
        context = {**_shared(scene), "texts": texts, "place": place}
        return render(request, "design/pages/rewording.html", context)

    def edit(self, request: Request, form: Form) -> Response:
        step = Step(self.folders, self.drafts.of(page_of(request)))
        actions = Actions(self._scene(request, form), step, form)
        try:
            spots = actions.run()
        except SlipError as slip:
            return render(request, "design/pages/refusal.html", {"slip": slip})
        self.drafts.replace(page_of(request), step.drafts_after())
        return step.response(
            spots=None if spots is None else " ".join(spots), textIsBehind=actions.text_is_behind
        )

    def _scene(self, request: Request, form: Form) -> DesignScene:
        drafts = self.drafts.contents(page_of(request))
        frame = Frame.from_url(form["frame"])
        return DesignScene(self.settings, self.folders, self.previews, frame, drafts)


def _shared(scene: DesignScene) -> Mapping[str, object]:
    return {"scene": scene, "text_field": lambda text: text_field(scene, text)}


def _about(scene: DesignScene, selection: Selection) -> Mapping[str, object]:
    tree, node = selection.place.tree, selection.place.node
    foremost, others = fields_of(scene, selection)
    has_words = selection.shown and not selection.place.is_call and node.tag not in CHILDREN
    has_image = any(field.kind == "image" for field in foremost + others)
    return {
        "around": around(scene, selection),
        "texts": texts_in(scene, selection.shown[0]) if has_words else [],
        "foremost": foremost,
        "others": others,
        "images": images_of(scene.project, scene.folders) if has_image else [],
        "landmarks": Landmarks.of(selection.place),
        "can": {
            "up": structure.neighbour(node, -1) or structure.next_column(tree, node, -1),
            "down": structure.neighbour(node, 1) or structure.next_column(tree, node, 1),
            "duplicate": structure.is_detachable(tree, node),
            "delete": structure.is_detachable(tree, node),
        },
    }
