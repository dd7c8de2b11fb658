"""The templates folder: which mails it holds, and which files make each."""

import os
import re
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from courriel.errors import TemplateError, did_you_mean, location
from courriel.project.files import Files
from courriel.project.samples import parse_sample
from courriel.settings import Settings

MAIL_FILES = ("subject.txt", "body.mjml", "body.txt")

_SEGMENT = r"[^\W_][\w.+ -]{0,99}(?<![. ])"
_MAIL_NAME = re.compile(rf"{_SEGMENT}(/{_SEGMENT}){{0,9}}")
_SAMPLE_NAME = re.compile(_SEGMENT)
TEMPLATE_SUFFIXES = (".mjml", ".txt", ".html", ".css", ".jinja", ".jinja2", ".j2")


class Project:
    def __init__(self, settings: Settings) -> None:
        self.root = settings.templates
        self.globals = settings.globals

    def mails(self) -> list[str]:
        """A folder with any of the three files is a mail, so that a missing one is reported."""
        names = []
        for folder, subfolders, filenames in os.walk(self.root):
            subfolders[:] = [name for name in subfolders if not name.startswith(("_", "."))]
            if folder != str(self.root) and any(name.lower() in MAIL_FILES for name in filenames):
                names.append(os.path.relpath(folder, self.root).replace(os.sep, "/"))
        return sorted(names)

    def path(self, name: str) -> Path:
        """The file that a template calls `name`."""
        return _below(self.root, name)

    def folder(self, name: str) -> Path:
        if not isinstance(name, str) or not _MAIL_NAME.fullmatch(name):
            raise TemplateError(
                f"{name!r} is not a mail's name",
                hint="Use letters, digits, '_' and '-', with '/' between folders.",
            )
        return self.path(name)

    def require(self, name: str, files: Files) -> None:
        folder = self.folder(name)
        missing = [file for file in MAIL_FILES if files.read(self.path(f"{name}/{file}")) is None]
        if not missing:
            return
        mails = self.mails()
        if name not in mails:
            raise TemplateError(
                f"there is no mail {name!r} in {location(self.root)}",
                hint=did_you_mean(name, mails) or f"Create it with `courriel new {name}`.",
            )
        # Not `os.listdir`: the folder may just have gone, as in a `git checkout`.
        present = [file for _, _, names in islice(os.walk(folder), 1) for file in names]
        near = [file for file in present if file.lower().startswith(missing[0])]
        raise TemplateError(
            f"the mail {name!r} has no {missing[0]}",
            path=folder / missing[0],
            line=1,
            hint=f"Rename {near[0]}." if near else "A mail is subject.txt, body.mjml and body.txt.",
        )

    def refuse_link_out(self, path: Path) -> None:
        # The root may be behind a symlink, which may move to a new release between two looks.
        before, target, after = self.root.resolve(), path.resolve(), self.root.resolve()
        if not target.is_relative_to(before) and not target.is_relative_to(after):
            raise TemplateError(
                "this is a link to a file outside the templates folder",
                path=path,
                line=1,
                hint="Copy the file in.",
            )

    def samples(self, name: str) -> list[str]:
        found = {path.stem for path in self.sample_files(name)}
        return sorted(found, key=lambda sample: (sample != "default", sample))

    def sample_path(self, name: str, sample: str) -> Path:
        if not _SAMPLE_NAME.fullmatch(sample):
            raise TemplateError(
                f"{sample!r} is not a sample's name", hint="Use letters, digits, '_' and '-'."
            )
        usual = self.folder(name) / "samples" / f"{sample}.json"
        if usual.exists():
            return usual
        return next((path for path in self.sample_files(name) if path.stem == sample), usual)

    def sample(self, name: str, sample: str, files: Files) -> dict[str, Any]:
        """A sample's context. A mail with no `default` sample has an empty one."""
        path = self.sample_path(name, sample)
        data = files.read(path)
        if data is not None:
            self.refuse_link_out(path)
            return parse_sample(data, path)
        if sample == "default":
            return {}
        hint = did_you_mean(sample, self.samples(name)) or f"Create {location(path)}."
        raise TemplateError(f"the mail {name!r} has no sample {sample!r}", hint=hint)

    def sample_files(self, name: str) -> list[Path]:
        return [
            path
            for path in (self.folder(name) / "samples").glob("*.[jJ][sS][oO][nN]")
            if _SAMPLE_NAME.fullmatch(path.stem)
        ]

    def template_files(self) -> list[Path]:
        paths = []
        for folder, subfolders, filenames in os.walk(self.root):
            subfolders[:] = [name for name in subfolders if name[0] != "." and name != "_assets"]
            paths += [
                Path(folder, name)
                for name in filenames
                if name[0] != "." and name.lower().endswith(TEMPLATE_SUFFIXES)
            ]
        return sorted(paths)


@lru_cache(maxsize=8192)
def _below(root: Path, name: str) -> Path:
    if name.startswith("/") or ".." in name.split("/") or re.search(r"[\\:\0]", name):
        raise TemplateError(
            f"{name!r} is outside the templates folder",
            hint="Name it from that folder, as in '_partials/footer.mjml'.",
        )
    return root / name
