import json
from dataclasses import dataclass
from difflib import SequenceMatcher

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from courriel.errors import TemplateError
from courriel.project.mails import Project
from courriel.project.samples import parse_sample
from courriel.utf8 import decode
from courriel_studio.editor.saving import ConflictError, editable, load, save
from courriel_studio.editor.variables import add_variable
from courriel_studio.shell.forms import Form, form_route
from courriel_studio.shell.rendering import render
from courriel_studio.workspace.drafts import Draft, Drafts, page_of
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.live import Changes, Topic


@dataclass(frozen=True)
class Editor:
    project: Project
    folders: Folders
    drafts: Drafts
    changes: Changes

    def routes(self) -> list[Route]:
        return [
            form_route("/drafts", self.replace_drafts),
            form_route("/files", self.save_file),
            form_route("/samples", self.save_sample_as),
            form_route("/variables", self.add_to_sample),
        ]

    def replace_drafts(self, request: Request, form: Form) -> Response:
        edits = zip(*(form.all(field) for field in ("file", "text", "version")), strict=False)
        drafts = {
            editable(self.folders, name): Draft(text.encode(), version)
            for name, text, version in edits
        }
        self.drafts.replace(page_of(request), drafts)
        self.changes.publish(Topic.FILES)
        return Response(status_code=204)

    def save_file(self, request: Request, form: Form) -> Response:
        path = editable(self.folders, form["file"])
        try:
            saved = save(path, form["text"], form["version"])
        except ConflictError as conflict:
            theirs, mine = conflict.stored.text.split("\n"), form["text"].split("\n")
            context = {
                "file": form["file"],
                "path": path,
                "stored": conflict.stored,
                "sides": (theirs, mine),
                "differences": SequenceMatcher(None, theirs, mine).get_opcodes(),
            }
            return render(request, "editor/pages/conflict.html", context)
        self.changes.publish(Topic.FILES)
        return Response(status_code=204, headers=_raising("editor:saved", version=saved.version))

    def save_sample_as(self, request: Request, form: Form) -> Response:
        """The sample as the page has it, unsaved changes included, under a new name."""
        name = form["name"].strip().removesuffix(".json")
        original = self.project.sample_path(form["mail"], form["sample"])
        copy = self.folders.confine(self.project.sample_path(form["mail"], name))
        data = self.folders.files(self.drafts.contents(page_of(request))).read(original) or b"{}\n"
        parse_sample(data, original)
        if copy.exists():
            raise TemplateError(f"the sample {name!r} exists already", hint="Choose another name.")
        save(copy, decode(data, original), load(copy).version)
        self.changes.publish(Topic.FILES)
        files = {"original": self.folders.name_of(original), "copy": self.folders.name_of(copy)}
        return Response(status_code=204, headers=_raising("editor:sample", sample=name, **files))

    def add_to_sample(self, request: Request, form: Form) -> Response:
        drafts = self.drafts.contents(page_of(request))
        if (path := self.project.sample_path(form["mail"], form["sample"])) in drafts:
            raise TemplateError("the sample has unsaved changes", path=path, hint="Save it first.")
        add_variable(
            self.project,
            self.folders,
            form["mail"],
            form["sample"],
            form["variable"],
            self.folders.files(drafts),
        )
        self.changes.publish(Topic.FILES)
        return Response(status_code=204)


def _raising(event: str, **detail: str | None) -> dict[str, str]:
    return {"HX-Trigger": json.dumps({event: detail})}
