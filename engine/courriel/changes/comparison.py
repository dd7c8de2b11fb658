"""Rendering each mail at a revision and in the working tree, and keeping those that differ."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Literal, NamedTuple

from courriel.changes.edits import IMAGE, PARTS, Edit, Part, mail_edits
from courriel.changes.git import Repository, Revision
from courriel.changes.inputs import mail_inputs
from courriel.changes.side import Failure, Rendering, Side, Variant
from courriel.changes.snapshot import RENDERING_SETTINGS, Snapshot
from courriel.mail import Mail
from courriel.project.files import Files
from courriel.project.mails import MAIL_FILES
from courriel.rendering.assets import hosted_address
from courriel.rendering.renderer import Renderer

SETTINGS_FILE = "pyproject.toml"

_TOKEN = re.compile(r"""([^\s<>"']+)""")


@dataclass(frozen=True)
class Difference:
    variant: Variant
    change: Literal["added", "removed", "changed"]
    parts: tuple[Part, ...]
    edits: tuple[Edit, ...] = ()
    files: frozenset[str] = frozenset()
    """The edited files that it reads, named from the project's root."""
    error: Failure | None = None
    error_before: Failure | None = None


class _Recorder(Files):
    """Notes which files one render reads, while all renders share one view of the disk."""

    def __init__(self, files: Files) -> None:
        super().__init__()
        self._files = files

    def read(self, path: Path) -> bytes | None:
        self.seen[path] = None  # also if it cannot be read
        data = self.seen[path] = self._files.read(path)
        return data


class _Compared(NamedTuple):
    """A mail's last comparison, which holds while the same files exist and read the same."""

    existing: object
    read: dict[Path, bytes | None]
    differences: list[Difference]


class Baseline:
    """A revision, ready to be compared with the working tree, again after each save."""

    def __init__(self, renderer: Renderer, repository: Repository, revision: Revision) -> None:
        settings = renderer.settings
        self.revision, self.renderer = revision, renderer
        self.snapshot = Snapshot(repository, revision, settings)
        root, top = settings.root.resolve(), repository.top
        inside = root.relative_to(top) if root.is_relative_to(top) else Path()
        self.side = Side(self.snapshot.renderer, self.snapshot.folder / inside)
        # By `repr`, since 1, 1.0 and True are equal but print differently, as do reordered tables.
        self.has_other_settings = any(
            repr(getattr(settings, name)) != repr(getattr(self.snapshot.settings, name))
            for name in RENDERING_SETTINGS
        )
        self.known: dict[str, _Compared] = {}


class Comparison:
    """The working tree at one moment, against a baseline."""

    def __init__(self, baseline: Baseline) -> None:
        self._baseline, self._old = baseline, baseline.side
        self.settings = baseline.renderer.settings
        self._new = Side(baseline.renderer, self.settings.root)
        self._edited: dict[Path, bool] = {}
        self.revision, self.fault = baseline.revision, baseline.snapshot.fault
        self.templates = self._new.name_of(self.settings.templates)
        self.hosts_images = bool(self._new.renderer.settings.asset_url)
        self.mails = sorted(self._old.mails | self._new.mails)
        self.lasting_mails = self._old.mails & self._new.mails
        self.lasting_locales = set(self._old.locales) & set(self._new.locales)
        # Unless one of these differs, a mail whose files are unchanged renders the same.
        self._compares_all = (
            baseline.has_other_settings
            or self._old.locales != self._new.locales
            or self._old.catalogs.keys() != self._new.catalogs.keys()
            or self._old.renderer.settings.extra_catalogs != self.settings.extra_catalogs
        )

    def suspects(self) -> list[str]:
        """The mails that may differ. The others read the same files on both sides."""
        if self._compares_all or any(map(self._is_edited, self._new.catalogs.values())):
            return self.mails
        return list(filter(self._may_differ, self.mails))

    def differences(self, mail: str) -> list[Difference]:
        old, new = self._old.variants(mail), self._new.variants(mail)
        existing = new, self._new.catalogs, self._new.listing(mail)
        if known := self._baseline.known.get(mail):
            is_fresh = all(self._new.content(path) == data for path, data in known.read.items())
            if is_fresh and known.existing == existing:
                return known.differences
        read: dict[Path, bytes | None] = {}
        found = []
        for variant in dict.fromkeys(new + old):
            files = _Recorder(self._new.files)
            if difference := self._compare(variant, variant in old, variant in new, files):
                found.append(difference)
            read |= files.seen
        self._baseline.known[mail] = _Compared(existing, read, found)
        return found

    def renderings(self, variant: Variant, earlier_name: str = "") -> tuple[Rendering, Rendering]:
        """The mail before and after."""
        earlier = variant._replace(mail=earlier_name or variant.mail)
        old, new = (
            side.render(each, side.files) if each in side.variants(each.mail) else None
            for side, each in ((self._old, earlier), (self._new, variant))
        )
        return old, new

    def with_edited_images(self, variant: Variant, old: Mail, new: Mail) -> tuple[Mail, Mail]:
        """Both renders, ready to be shown: each holds its own copy of an edited, hosted image."""
        for each in self.differences(variant.mail):
            for edit in each.edits if each.variant == variant else ():
                if edit.is_redrawn:
                    old = self._old.with_image_embedded(old, edit.added)
                    new = self._new.with_image_embedded(new, edit.added)
        return old, new

    def own_sources(self, mail: str) -> tuple[bytes | str | None, ...]:
        """The templates of a mail that only one side has. A renamed mail keeps them."""
        side = self._new if mail in self._new.mails else self._old
        contents = (side.content(side.project.root / mail / file) for file in MAIL_FILES)
        return tuple(c.replace(b"\r\n", b"\n") if isinstance(c, bytes) else c for c in contents)

    def _compare(
        self, variant: Variant, was: bool, is_now: bool, files: Files
    ) -> Difference | None:
        new = self._new.render(variant, files) if is_now else None
        edited = frozenset(map(self._new.name_of, filter(self._is_edited, files.seen)))
        if was and isinstance(new, Mail) and not edited and not self._compares_all:
            return None
        old = self._old.render(variant, self._old.files) if was else None
        if isinstance(old, Mail) and isinstance(new, Mail) and old != new and self.settings.filters:
            old, new = self._steadied(variant, old, new)
        if self._baseline.has_other_settings:
            edited |= {SETTINGS_FILE}
        difference = _difference(variant, old, new, tuple(self._hosted_edits(old, new, files)))
        return difference and replace(difference, files=edited)

    def _hosted_edits(self, old: Rendering, new: Rendering, files: Files) -> Iterator[Edit]:
        """An image under `asset_url` keeps its address when edited, so the HTML is the same."""
        base = self._new.renderer.settings.asset_url
        if not (base and isinstance(old, Mail) and isinstance(new, Mail)):
            return
        assets = self._new.project.root / "_assets"
        for path in filter(self._is_edited, files.seen):
            if path.is_relative_to(assets):
                name = path.relative_to(assets).as_posix()
                address = hosted_address(base, name)
                if address in old.html and address in new.html:
                    yield Edit("look", name, name, IMAGE)

    def _steadied(self, variant: Variant, old: Mail, new: Mail) -> tuple[Mail, Mail]:
        """Mask what differs at every render, such as the time that an app's filter prints."""
        for _ in range(2):  # the second turn is for a clock that ticked during the first
            last = old, new
            again = self.renderings(variant)
            if not isinstance(again[0], Mail) or not isinstance(again[1], Mail) or again == last:
                return last
            old, new = again[0], again[1]
        return _masked(old, last[0]), _masked(new, last[1])

    def _may_differ(self, mail: str) -> bool:
        new = self._new
        if mail not in self.lasting_mails or new.listing(mail) != self._old.listing(mail):
            return True
        inputs = mail_inputs(new.project, mail, new.files)
        samples = (name for name in new.listing(mail) if name.startswith(f"{mail}/samples/"))
        return inputs is None or any(
            self._is_edited(new.project.root / name) for name in chain(inputs, samples)
        )

    def _is_edited(self, path: Path) -> bool:
        if path not in self._edited:
            self._edited[path] = self._old.content(self._earlier(path)) != self._new.content(path)
        return self._edited[path]

    def _earlier(self, path: Path) -> Path:
        """Where the revision keeps a file of the working tree."""
        now, then, text = self.settings, self._old.renderer.settings, str(path)
        for folder, copy in ((now.templates, then.templates), (now.locales, then.locales)):
            if text.startswith(prefix := f"{folder}{os.sep}"):
                return copy / text.removeprefix(prefix)
        return self._baseline.snapshot.copy_of(path)  # one of the extra catalogs


def _difference(
    variant: Variant, old: Rendering, new: Rendering, hosted: tuple[Edit, ...]
) -> Difference | None:
    if isinstance(old, Mail) and isinstance(new, Mail):
        edits = mail_edits(old, new) + hosted
        parts = tuple(dict.fromkeys(edit.part for edit in edits))
        return Difference(variant, "changed", parts, edits) if edits else None
    error, error_before = (each if isinstance(each, Failure) else None for each in (new, old))
    if error and error_before and error.message == error_before.message:
        return None
    mail = next((each for each in (new, old) if isinstance(each, Mail)), None)
    return Difference(
        variant,
        "added" if old is None else "removed" if new is None else "changed",
        tuple(_parts_of(mail)) if mail else (),
        error=error,
        error_before=error_before,
    )


def _parts_of(mail: Mail) -> Iterator[Part]:
    has = {"subject": True, "text": True, "links": "href=" in mail.html, "look": bool(mail.html)}
    return (part for part in PARTS if has[part])


def _masked(mail: Mail, again: Mail) -> Mail:
    """With an ellipsis for each word that two renders of the same files do not agree on."""

    def mask(text: str, other: str) -> str:
        words, others = _TOKEN.split(text), _TOKEN.split(other)
        if len(words) != len(others):
            return text
        return "".join(a if a == b else "…" for a, b in zip(words, others, strict=True))

    return replace(
        mail,
        subject=mask(mail.subject, again.subject),
        html=mask(mail.html, again.html),
        text=mask(mail.text, again.text),
    )
