"""The templates folder: which mails it holds, and which files make each."""

import os
import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import Enum
from functools import lru_cache, partial
from pathlib import Path

from courriel.english import English
from courriel.errors import TemplateError, did_you_mean, location
from courriel.project.files import Files
from courriel.project.samples import Sample, parse_sample
from courriel.settings import Settings

SUBJECT_FILE, TEXT_FILE = "subject.txt", "body.txt"
TEMPLATE_SUFFIXES = (".mjml", ".txt", ".html", ".md", ".css", ".jinja", ".jinja2", ".j2")

_SEGMENT = r"[^\W_][\w.+ -]{0,99}(?<![. ])"
_MAIL_NAME = re.compile(rf"{_SEGMENT}(/{_SEGMENT}){{0,9}}")
_SAMPLE_NAME = re.compile(_SEGMENT)


class BodyFormat(Enum):
    """What a mail's body is written in, with the file that holds it."""

    MJML = "body.mjml"
    HTML = "body.html"
    MARKDOWN = "body.md"
    TEXT = TEXT_FILE
    """The mail has no HTML part."""


MAIL_FILES = (SUBJECT_FILE, *(body.value for body in BodyFormat))
"""Every file that a mail may have. `Project.mail_files` tells those of one mail."""

_BODY_FILES = {body: body.value for body in BodyFormat if body is not BodyFormat.TEXT}
_BODY_BY_SUFFIX = {
    **dict.fromkeys(("mjml", "mjm", "mjlm", "mml"), BodyFormat.MJML),
    **dict.fromkeys(("html", "htm", "xhtml", "hmtl", "htlm"), BodyFormat.HTML),
    **dict.fromkeys(("md", "markdown", "mdown", "mkd", "mdx"), BodyFormat.MARKDOWN),
    **dict.fromkeys(("txt", "text", "tx", "ttx", "txy"), BodyFormat.TEXT),
}
_NOTES = ("readme", "notes", "todo", "changelog", "license")


@dataclass(frozen=True)
class MailFiles:
    """Which files one mail has."""

    body: BodyFormat
    has_text: bool
    """Whether there is a body.txt. Without one, the text part is derived from the HTML."""

    @property
    def names(self) -> list[str]:
        """The subject, the body, and body.txt if there is one beside it."""
        is_beside = self.has_text and self.body is not BodyFormat.TEXT
        return [SUBJECT_FILE, self.body.value, *([TEXT_FILE] if is_beside else [])]


class Project:
    def __init__(self, settings: Settings) -> None:
        self.root = settings.templates
        self.globals = settings.globals
        self.markdown_layout = settings.markdown_layout
        self.path = lru_cache(maxsize=8192)(partial(_below, self.root))
        """The file that a template calls by this name."""

    def mails(self) -> list[str]:
        """A folder with any of a mail's files is a mail, so that a missing one is reported."""
        names, prefix = [], os.path.join(self.root, "")
        for folder, subfolders, filenames in os.walk(self.root):
            subfolders[:] = [name for name in subfolders if not name.startswith(("_", "."))]
            if folder != str(self.root) and _holds_mail(filenames):
                names.append(folder.removeprefix(prefix).replace(os.sep, "/"))
        return sorted(names)

    def folder(self, name: str) -> Path:
        if not isinstance(name, str) or not _MAIL_NAME.fullmatch(name):
            raise TemplateError(
                English("%(name)r is not a mail's name", name=name),
                hint=English("Use letters, digits, '_' and '-', with '/' between folders."),
            )
        return self.path(name)

    def mail_files(self, name: str, files: Files) -> MailFiles:
        """Unlike `require`, this accepts a broken mail. One with no body counts as MJML."""
        self.folder(name)  # raises for a name that no mail can have
        bodies = self._bodies(name, files)
        has_text = self._has(name, TEXT_FILE, files)
        fallback = BodyFormat.TEXT if has_text else BodyFormat.MJML
        return MailFiles(bodies[0] if bodies else fallback, has_text)

    def require(self, name: str, files: Files) -> MailFiles:
        """Raises TemplateError unless the folder holds one whole mail."""
        folder, bodies = self.folder(name), self._bodies(name, files)
        has_text = self._has(name, TEXT_FILE, files)
        if not self._has(name, SUBJECT_FILE, files):
            raise self._lacking(name, SUBJECT_FILE)
        if len(bodies) > 1:
            raise TemplateError(
                English(
                    "the mail %(name)r has both %(value)s and %(other)s",
                    name=name,
                    value=bodies[0].value,
                    other=bodies[1].value,
                ),
                path=folder / bodies[1].value,
                line=1,
                hint=English("A mail has one body. Remove the other, or start its name with '_'."),
            )
        if not bodies or not has_text:
            self._refuse_misspelt(name, files, has_body=bool(bodies), has_text=has_text)
        if not bodies and not has_text:
            raise self._lacking(name, BodyFormat.MJML.value)
        return MailFiles(bodies[0] if bodies else BodyFormat.TEXT, has_text)

    def _bodies(self, name: str, files: Files) -> list[BodyFormat]:
        return [body for body, file in _BODY_FILES.items() if self._has(name, file, files)]

    def _has(self, name: str, file: str, files: Files) -> bool:
        return files.read(self.path(f"{name}/{file}")) is not None

    def _refuse_misspelt(self, name: str, files: Files, *, has_body: bool, has_text: bool) -> None:
        """Either body may be left out, so a slip in its name would send half the mail."""
        for file in _listing(self.path(name)):
            meant = _meant_body(file)
            if meant is None or (has_text if meant == TEXT_FILE else has_body):
                continue
            path = self.path(name) / file
            if files.read(path) is not None:  # the studio then also watches this file
                raise TemplateError(
                    English("the mail %(name)r has no %(meant)s", name=name, meant=meant),
                    path=path,
                    line=1,
                    hint=English(
                        "Rename %(file)s. If it is not that file, start its name with '_'.",
                        file=file,
                    ),
                )

    def _lacking(self, name: str, file: str) -> TemplateError:
        mails, present = self.mails(), _listing(self.path(name))
        if name not in mails:
            return TemplateError(
                English(
                    "there is no mail %(name)r in %(path)s", name=name, path=location(self.root)
                ),
                hint=did_you_mean(name, mails)
                or English("Create it with `courriel new %(name)s`.", name=name),
            )
        near = [each for each in present if _is_near(each.lower().partition(".")[0], "subject")]
        hint = English("A mail is subject.txt, and body.mjml, body.html, body.md or body.txt.")
        return TemplateError(
            English("the mail %(name)r has no %(file)s", name=name, file=file),
            path=self.path(name) / file,
            line=1,
            hint=English("Rename %(near)s.", near=near[0])
            if near and file == SUBJECT_FILE
            else hint,
        )

    def refuse_link_out(self, path: Path) -> None:
        # The root is resolved before and after, since a deployment may move its symlink meanwhile.
        before, target = os.path.realpath(self.root), os.path.realpath(path)
        if not _is_inside(target, before) and not _is_inside(target, os.path.realpath(self.root)):
            raise TemplateError(
                English("this is a link to a file outside the templates folder"),
                path=path,
                line=1,
                hint=English("Copy the file in."),
            )

    def samples(self, name: str) -> list[str]:
        found = {path.stem for path in self.sample_files(name)}
        return sorted(found, key=lambda sample: (sample != "default", sample))

    def sample_path(self, name: str, sample: str) -> Path:
        if not _SAMPLE_NAME.fullmatch(sample):
            raise TemplateError(
                English("%(sample)r is not a sample's name", sample=sample),
                hint=English("Use letters, digits, '_' and '-'."),
            )
        usual = self.folder(name) / "samples" / f"{sample}.json"
        if usual.exists():
            return usual
        return next((path for path in self.sample_files(name) if path.stem == sample), usual)

    def sample(self, name: str, sample: str, files: Files) -> Sample:
        """A sample's context. A mail with no `default` sample has an empty one."""
        path = self.sample_path(name, sample)
        data = files.read(path)
        if data is not None:
            self.refuse_link_out(path)
            return Sample(parse_sample(data, path))
        if sample == "default":
            return Sample()
        hint = did_you_mean(sample, self.samples(name)) or English(
            "Create %(path)s.", path=location(path)
        )
        raise TemplateError(
            English("the mail %(name)r has no sample %(sample)r", name=name, sample=sample),
            hint=hint,
        )

    def sample_image_path(self, name: str, content_id: str) -> Path | None:
        """The sample's file for the image `cid:<content_id>`, unless no file can have that name."""
        is_file_name = re.fullmatch(r"[^./\\:\0][^/\\:\0]{0,99}", content_id)
        return self.folder(name) / "samples" / content_id if is_file_name else None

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


def _is_inside(path: str, folder: str) -> bool:
    return os.path.normcase(path).startswith(os.path.normcase(os.path.join(folder, "")))


def _holds_mail(filenames: list[str]) -> bool:
    names = {name.lower() for name in filenames}
    found = names.intersection(MAIL_FILES)
    # A web app may keep its pages in the same folder, and call one of them body.html.
    pages = sum(name.endswith(".html") for name in names)
    return pages == 1 if found == {BodyFormat.HTML.value} else bool(found)


def _listing(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:  # the folder may just have gone, as in a `git checkout`
        return []


@lru_cache(maxsize=1024)
def _meant_body(file: str) -> str | None:
    """The body that a file in a mail's folder may have been meant as."""
    if file in MAIL_FILES or file.startswith(("_", ".", "#")):
        return None
    stem, *rest = re.split(r"[\W_]+", file.lower().strip())
    kinds = [_BODY_BY_SUFFIX[word] for word in rest if word in _BODY_BY_SUFFIX]
    if stem in _NOTES or stem == "subject":
        return None
    if markup := next((kind for kind in kinds if kind is not BodyFormat.TEXT), None):
        return str(markup.value)
    if not _is_near(stem, "body"):
        return None
    return TEXT_FILE if kinds else BodyFormat.MJML.value


def _is_near(word: str, right: str) -> bool:
    return SequenceMatcher(None, word, right).ratio() >= 0.75


def _below(root: Path, name: str) -> Path:
    if name.startswith("/") or ".." in name.split("/") or re.search(r"[\\:\0]", name):
        raise TemplateError(
            English("%(name)r is outside the templates folder", name=name),
            hint=English("Name it from that folder, as in '_partials/footer.mjml'."),
        )
    return root / name
