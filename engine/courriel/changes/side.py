"""One side of a comparison: its mails, locales and samples, and what each renders to."""

import hashlib
import os
import random
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from courriel.changes.snapshot import without_folder
from courriel.errors import CourrielError, TemplateError
from courriel.i18n.languages import available_locales, catalog_paths
from courriel.mail import InlineImage, Mail
from courriel.project.files import Files
from courriel.project.samples import Sample
from courriel.rendering.assets import IMAGE_TYPES, hosted_address
from courriel.rendering.renderer import Renderer


class Variant(NamedTuple):
    mail: str
    locale: str
    sample: str


class Failure(NamedTuple):
    """Why a mail does not render."""

    place: str
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


Rendering = Mail | Failure | None
"""None where that side has no such mail, locale or sample."""


class Side:
    """The working tree or the revision, as it is at one moment."""

    def __init__(self, renderer: Renderer, root: Path) -> None:
        self.renderer, self.project, self.files = renderer, renderer.project, Files()
        self.mails = set(self.project.mails())
        self.locales = available_locales(renderer.settings)
        self.catalogs = catalog_paths(renderer.settings)
        self._root = root
        self._listings: dict[str, list[str]] = {}
        self._contexts: dict[tuple[str, str], tuple[Path, Sample]] = {}

    def listing(self, mail: str) -> list[str]:
        """What is in the mail's folder and in its samples, named from the templates folder."""
        if mail not in self._listings:
            names: list[str] = []
            for folder in (mail, f"{mail}/samples"):
                with suppress(OSError):
                    names += (f"{folder}/{n}" for n in os.listdir(f"{self.project.root}/{folder}"))
            self._listings[mail] = sorted(names)
        return self._listings[mail]

    def variants(self, mail: str) -> list[Variant]:
        if mail not in self.mails:
            return []
        samples = ["default"]
        with suppress(TemplateError):  # the render will report a name that is refused
            samples = self.project.samples(mail) or samples
        return [Variant(mail, locale, sample) for sample in samples for locale in self.locales]

    def render(self, variant: Variant, files: Files) -> Mail | Failure:
        state = random.getstate()
        random.seed(repr(variant))  # so that Jinja's `random` picks the same on both sides
        try:
            context = self._context(variant.mail, variant.sample, files)
            return self.renderer.render(variant.mail, context, locale=variant.locale, files=files)
        except CourrielError as error:
            place = self.name_of(error.path) + (f":{error.line}" if error.line else "")
            return Failure(place, without_folder(error.message, self._root))
        finally:
            random.setstate(state)

    def _context(self, mail: str, sample: str, files: Files) -> Sample:
        """A sample is parsed once for all locales, but `files` must see each render read it."""
        if (mail, sample) not in self._contexts:
            path = self.project.sample_path(mail, sample)
            self._contexts[mail, sample] = path, self.project.sample(mail, sample, files)
        path, context = self._contexts[mail, sample]
        files.read(path)
        return context

    def with_image_embedded(self, mail: Mail, name: str) -> Mail:
        """Embed this side's copy of a hosted image, whose address would give both the same file."""
        base, path = self.renderer.settings.asset_url, self.project.root / "_assets" / name
        data, kind = self.content(path), IMAGE_TYPES.get(path.suffix.lower())
        if not (base and kind and isinstance(data, bytes)):
            return mail
        try:
            self.project.refuse_link_out(path)  # a report must hold no file from elsewhere
        except TemplateError:
            return mail
        image = InlineImage(f"{hashlib.sha256(data).hexdigest()[:16]}@courriel", name, kind, data)
        address = re.escape(hosted_address(base, name)) + r"""(?:\?[^\s"')]*)?(?=[\s"')>])"""
        html = re.sub(address, f"cid:{image.content_id}", mail.html)
        return replace(mail, html=html, images=(*mail.images, image))

    def content(self, path: Path) -> bytes | str | None:
        """The file's bytes, the reason why it cannot be read, or `None` if it does not exist."""
        try:
            return self.files.read(path)
        except TemplateError as error:
            return error.message

    def name_of(self, path: Path | None) -> str:
        if path is None:
            return ""
        return (
            path.relative_to(self._root) if path.is_relative_to(self._root) else path
        ).as_posix()
