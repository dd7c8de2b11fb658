import json
from difflib import SequenceMatcher

from starlette.requests import Request
from starlette.responses import Response

from courriel.errors import TemplateError
from courriel.project.samples import parse_sample
from courriel.utf8 import decode
from courriel_studio.editor.drafts import Draft, page_of
from courriel_studio.editor.saving import ConflictError, editable, load, save
from courriel_studio.editor.variables import add_variable
from courriel_studio.shell.forms import Form, form_route
from courriel_studio.shell.rendering import render
from courriel_studio.studio import studio_of


def replace_drafts(request: Request, form: Form) -> Response:
    studio = studio_of(request)
    edits = zip(*(form.all(field) for field in ("file", "text", "version")), strict=False)
    drafts = {
        editable(studio.folders, name): Draft(text.encode(), version)
        for name, text, version in edits
    }
    studio.drafts.replace(page_of(request), drafts)
    studio.priority.claim()
    studio.changes.publish("files")
    return Response(status_code=204)


def save_file(request: Request, form: Form) -> Response:
    studio = studio_of(request)
    path = editable(studio.folders, form["file"])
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
    studio.changes.publish("files")
    return Response(status_code=204, headers=_raising("editor:saved", version=saved.version))


def save_sample_as(request: Request, form: Form) -> Response:
    """The sample as the page has it, unsaved changes included, under a new name."""
    studio, name = studio_of(request), form["name"].strip().removesuffix(".json")
    original = studio.project.sample_path(form["mail"], form["sample"])
    copy = studio.confine(studio.project.sample_path(form["mail"], name))
    data = studio.files(studio.drafts.contents(page_of(request))).read(original) or b"{}\n"
    parse_sample(data, original)
    if copy.exists():
        raise TemplateError(f"the sample {name!r} exists already", hint="Choose another name.")
    save(copy, decode(data, original), load(copy).version)
    studio.changes.publish("files")
    files = {"original": studio.folders.name_of(original), "copy": studio.folders.name_of(copy)}
    return Response(status_code=204, headers=_raising("editor:sample", sample=name, **files))


def add_to_sample(request: Request, form: Form) -> Response:
    studio = studio_of(request)
    drafts = studio.drafts.contents(page_of(request))
    if (path := studio.project.sample_path(form["mail"], form["sample"])) in drafts:
        raise TemplateError("the sample has unsaved changes", path=path, hint="Save it first.")
    add_variable(studio, form["mail"], form["sample"], form["variable"], studio.files(drafts))
    studio.changes.publish("files")
    return Response(status_code=204)


def _raising(event: str, **detail: str | None) -> dict[str, str]:
    return {"HX-Trigger": json.dumps({event: detail})}


routes = [
    form_route("/drafts", replace_drafts),
    form_route("/files", save_file),
    form_route("/samples", save_sample_as),
    form_route("/variables", add_to_sample),
]
