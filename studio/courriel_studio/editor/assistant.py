"""What the editor offers as one types: completions, findings and their fixes, and marking."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import accumulate
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from courriel.checks.findings import Finding
from courriel.editing.completion import complete
from courriel.editing.fixes import Located
from courriel.editing.marking import mark_text
from courriel.editing.names import TemplateNames
from courriel.english import English
from courriel.errors import TemplateError
from courriel.project.mails import Project
from courriel.settings import Settings
from courriel_studio.editor.variables import with_variable
from courriel_studio.shell.forms import Form, form_route
from courriel_studio.shell.language import told
from courriel_studio.workspace.drafts import Drafts, page_of
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.reviews import Reviews
from courriel_studio.workspace.saving import editable
from courriel_studio.workspace.steps import Step

_MOST_UNDERLINED = 200
_MISSING = "' is not in the context"


@dataclass(frozen=True)
class Assistant:
    settings: Settings
    folders: Folders
    drafts: Drafts
    reviews: Reviews

    def routes(self) -> list[Route]:
        return [
            form_route("/completions", self.completions),
            Route("/underlines", self.underlines),
            form_route("/fix", self.fix),
            form_route("/mark", self.mark),
            form_route("/variable", self.add_variable),
        ]

    def completions(self, request: Request, form: Form) -> Response:
        path, files = editable(self.folders, form["file"]), self._step(request).files
        names = TemplateNames(self.settings, files, form["mail"], form["sample"], path)
        return JSONResponse(asdict(complete(form["before"], path.suffix.lower(), names)))

    async def underlines(self, request: Request) -> Response:
        mail, file = (request.query_params.get(field, "") for field in ("mail", "file"))
        path, step = editable(self.folders, file), self._step(request)
        review = await self.reviews.get(request, mail, self.drafts.contents(page_of(request)))
        findings = [each for each in review.findings if each.path == path] if review else []
        text = await run_in_threadpool(step.read, path)
        found = await run_in_threadpool(
            _underlines, request, findings[:_MOST_UNDERLINED], text, path
        )
        return JSONResponse({"text": text, "underlines": found})

    def fix(self, request: Request, form: Form) -> Response:
        """The finding comes back with the line that typing has moved it to since."""
        path, step = editable(self.folders, form["file"]), self._step(request)
        finding = Finding(form["id"], "error", path, 0, form["message"], form["hint"])
        text = step.read(path)
        start = _line_start(_line_starts(text), form.number("line"))
        if not (fix := Located(finding, text, start).fix):
            raise TemplateError(English("this line has changed since it was checked"), path=path)
        step.write(path, fix.applied_to(text))
        return step.response()

    def mark(self, request: Request, form: Form) -> Response:
        path, step = editable(self.folders, form["file"]), self._step(request)
        first, last = form.number("line"), form.number("last" if form["last"] else "line")
        marked = mark_text(step.read(path), path, range(first, last + 1) if first else None)
        step.write(path, marked.text)
        return step.response(count=marked.count, left=marked.left)

    def add_variable(self, request: Request, form: Form) -> Response:
        step, project = self._step(request), Project(self.settings)
        mail, sample, variable = form["mail"], form["sample"], form["variable"]
        path = project.sample_path(mail, sample)
        step.write(path, with_variable(project, mail, sample, variable, step.files))
        return step.response()

    def _step(self, request: Request) -> Step:
        return Step(self.folders, self.drafts.of(page_of(request)))


def _underlines(
    request: Request, findings: list[Finding], text: str, path: Path
) -> list[dict[str, object]]:
    starts, unmarkable = _line_starts(text), []
    if any(finding.id == "untranslated-text" for finding in findings):
        with suppress(TemplateError):  # the draft is newer than its review
            unmarkable = mark_text(text, path).left
    underlines = []
    for finding in findings:
        line_start = _line_start(starts, finding.line)
        located = Located(finding, text, line_start)
        fixes = [{"kind": fix.kind, "words": fix.words}] if (fix := located.fix) else []
        if finding.id == "untranslated-text" and finding.line not in unmarkable:
            fixes.append({"kind": "mark", "words": ""})
        if finding.message.endswith(_MISSING):
            fixes.append({"kind": "variable", "words": finding.message[1 : -len(_MISSING)]})
        # JavaScript counts a column in UTF-16 units.
        columns = [len(text[line_start:at].encode("utf-16-le")) // 2 for at in located.span]
        # A fix is worked out from the English, which the page sends back.
        shown = [told(request, finding.message), told(request, finding.hint)]
        extras = {"path": None, "columns": columns, "fixes": fixes, "shown": shown}
        underlines.append(asdict(finding) | extras)
    return underlines


def _line_starts(text: str) -> list[int]:
    return [0, *accumulate(len(line) + 1 for line in text.split("\n")[:-1])]


def _line_start(starts: list[int], line: int) -> int:
    return starts[min(max(line, 1), len(starts)) - 1]
