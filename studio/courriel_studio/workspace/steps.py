"""A change to a page's drafts that the server works out, and the page applies as one undo step."""

from collections.abc import Mapping
from pathlib import Path

from starlette.responses import JSONResponse

from courriel.english import English
from courriel.errors import TemplateError
from courriel.project.files import Files
from courriel.utf8 import decode
from courriel_studio.workspace.drafts import Draft
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.saving import Stored, editable, load


class Step:
    """A step writes nothing to disk. Its texts have no byte order mark, and `\\n` line ends.

    The answer holds whole texts, since Python and JavaScript count offsets in different units.
    """

    def __init__(self, folders: Folders, drafts: Mapping[Path, Draft]) -> None:
        self.files = folders.files({path: draft.data for path, draft in drafts.items()})
        """The files as the page showed them before this step."""
        self._folders = folders
        self._drafts = drafts
        self._written: dict[Path, str] = {}

    def read(self, path: Path) -> str:
        """The text with this step's changes so far. A file that does not exist is empty."""
        return self._written[path] if path in self._written else self._before(path).text

    def files_after(self) -> Files:
        """The files with this step's changes so far."""
        return self._folders.files({path: each.data for path, each in self.drafts_after().items()})

    def drafts_after(self) -> dict[Path, Draft]:
        """The page's drafts once it applies this step, so that previews can repaint at once."""
        drafts = dict(self._drafts)
        for path, text in self._written.items():
            before = self._before(path)
            if text != before.text:
                drafts[path] = Draft(text.encode(), before.version)
        return drafts

    def write(self, path: Path, text: str) -> None:
        if (name := self._folders.name_of(path)) is None:
            raise TemplateError(
                English("this file is outside the templates and locales folders"), path=path
            )
        self._written[editable(self._folders, name)] = decode(text.encode(errors="replace"), path)

    def response(self, **answer: object) -> JSONResponse:
        edits = []
        for path, after in self._written.items():
            before, name = self._before(path), self._folders.name_of(path)
            if after != before.text:
                edits.append(
                    {"file": name, "version": before.version, "before": before.text, "after": after}
                )
        return JSONResponse({**answer, "edits": edits})

    def _before(self, path: Path) -> Stored:
        draft = self._drafts.get(path)
        return Stored(draft.text, draft.version) if draft else load(path, self.files)
