import json
from dataclasses import asdict, dataclass
from difflib import SequenceMatcher
from pathlib import Path

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from courriel.english import English
from courriel.errors import TemplateError
from courriel.project.mails import Project
from courriel.project.samples import parse_sample
from courriel.settings import Settings
from courriel.utf8 import decode
from courriel_studio.editor.merging import merged_file
from courriel_studio.shell.forms import Form, form_route
from courriel_studio.shell.rendering import render
from courriel_studio.workspace.drafts import Draft, Drafts, page_of
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.live import Changes, Topic
from courriel_studio.workspace.saving import ConflictError, editable, load, save, save_all


@dataclass(frozen=True)
class Editor:
    settings: Settings
    project: Project
    folders: Folders
    drafts: Drafts
    changes: Changes

    def routes(self) -> list[Route]:
        return [
            form_route("/drafts", self.replace_drafts),
            Route("/files", self.stored_file),
            form_route("/files", self.save_files),
            form_route("/samples", self.save_sample_as),
        ]

    def replace_drafts(self, request: Request, form: Form) -> Response:
        self.drafts.replace(page_of(request), self._drafts_in(form))
        return Response(status_code=204)

    def stored_file(self, request: Request) -> Response:
        path = editable(self.folders, request.query_params.get("file", ""))
        return JSONResponse(asdict(load(path)))

    def save_files(self, request: Request, form: Form) -> Response:
        drafts = self._drafts_in(form)
        try:
            saved = save_all(drafts)
        except ConflictError as conflict:
            file = self.folders.name_of(conflict.path)
            base = dict(zip(form.all("file"), form.all("base"), strict=False)).get(file or "", "")
            texts = drafts[conflict.path].text, conflict.stored.text
            mine, theirs = (text.split("\n") for text in texts)
            context = {
                "file": file,
                "path": conflict.path,
                "stored": conflict.stored,
                "merged": merged_file(self.settings, conflict.path, base, *texts),
                "sides": (theirs, mine),
                "differences": SequenceMatcher(None, theirs, mine).get_opcodes(),
            }
            return render(request, "editor/pages/conflict.html", context)
        self.changes.publish(Topic.FILES)
        return JSONResponse({self.folders.name_of(path): saved[path].version for path in saved})

    def _drafts_in(self, form: Form) -> dict[Path, Draft]:
        edits = zip(*(form.all(field) for field in ("file", "text", "version")), strict=False)
        return {
            editable(self.folders, name): Draft(text.encode(), version)
            for name, text, version in edits
        }

    def save_sample_as(self, request: Request, form: Form) -> Response:
        """The sample as the page has it, unsaved changes included, under a new name."""
        name = form["name"].strip().removesuffix(".json")
        original = self.project.sample_path(form["mail"], form["sample"])
        copy = self.folders.confine(self.project.sample_path(form["mail"], name))
        data = self.folders.files(self.drafts.contents(page_of(request))).read(original) or b"{}\n"
        parse_sample(data, original)
        if copy.exists():
            raise TemplateError(
                English("the sample %(name)r exists already", name=name),
                hint=English("Choose another name."),
            )
        save(copy, decode(data, original), load(copy).version)
        self.changes.publish(Topic.FILES)
        files = {"original": self.folders.name_of(original), "copy": self.folders.name_of(copy)}
        return Response(status_code=204, headers=_raising("editor:sample", sample=name, **files))


def _raising(event: str, **detail: str | None) -> dict[str, str]:
    return {"HX-Trigger": json.dumps({event: detail})}
