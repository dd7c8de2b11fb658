"""The images in `_assets/`: what they are, which templates use them, and adding one."""

import io
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, product
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from courriel.errors import TemplateError
from courriel.html import start_tags
from courriel.project.files import Files
from courriel.project.mails import Project
from courriel.rendering.assets import IMAGE_TYPES
from courriel.rendering.sources import usages
from courriel_studio.workspace.files import Folders

MAX_IMAGE_BYTES = 5 * 10**6
HEAVY_BYTES = 200_000

_SIGNATURES = {
    ".png": re.compile(rb"\x89PNG\r\n\x1a\n"),
    ".jpg": re.compile(rb"\xff\xd8\xff"),
    ".gif": re.compile(rb"GIF8[79]a"),
    ".webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
    ".svg": re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*<svg[\s>]"),
}
_LENGTH = r"(\d{1,6}(?:\.\d++)?)(?:px)?"
_SVG_SIZE = re.compile(rf"(?<![\d.]){_LENGTH}[\s,]++{_LENGTH}\s*+$")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")
_COMPUTED_ASSET = re.compile(rb"""\basset\((?!\s*(?:"[^"]*"|'[^']*')\s*\))""")


@dataclass(frozen=True)
class Image:
    name: str
    """As `asset()` takes it."""
    size: int
    width: int
    height: int
    """Both are 0 if the file does not say."""

    @classmethod
    def of(cls, name: str, data: bytes) -> "Image":
        is_svg = _SIGNATURES[".svg"].match(data)
        return cls(name, len(data), *(_size_of_svg(data) if is_svg else _size_in_pixels(data)))

    @property
    def url(self) -> str:
        return f"/assets/{quote(self.name)}"

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def is_heavy(self) -> bool:
        return self.size > HEAVY_BYTES


def _size_in_pixels(data: bytes) -> tuple[int, int]:
    # This is imported late, since the first paint needs no image's size.
    import PIL.Image

    try:
        return PIL.Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP")).size
    except (OSError, ValueError, PIL.Image.DecompressionBombError):
        return 0, 0


def _size_of_svg(data: bytes) -> tuple[int, int]:
    """Its own width and height, or else those of its view box."""
    root = next(start_tags(data.decode(errors="replace")), None)
    if root is None:
        return 0, 0
    for written in (f"{root.get('width')} {root.get('height')}", root.get("viewbox") or ""):
        if size := _SVG_SIZE.search(written):
            return round(float(size[1])), round(float(size[2]))
    return 0, 0


def images_of(project: Project, folders: Folders) -> list[Image]:
    folder, files, images = project.path("_assets"), folders.files(), []
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.suffix.lower() in IMAGE_TYPES and "/." not in f"/{name}":
            with suppress(TemplateError):  # a link out of the folder, or a file too large to send
                if (data := files.read(path)) is not None:
                    images.append(Image.of(name, data))
    return images


@dataclass(frozen=True)
class Uses:
    templates: dict[str, set[str]]
    """For each image, the templates that name it."""
    are_computed: bool
    """Whether a template chooses an image as it renders, so that any of them may be in use."""


def uses_of(project: Project, images: list[Image], views: Iterable[Files]) -> Uses:
    templates: dict[str, set[str]] = {image.name: set() for image in images}
    are_computed = False
    for files, path in product(views, project.template_files()):
        with suppress(TemplateError):  # a link out of the folder
            data = files.read(path) or b""
            are_computed = are_computed or bool(_COMPUTED_ASSET.search(data))
            for name in (name for name in templates if name.encode() in data):
                template = path.relative_to(project.root).as_posix()
                # A name in a comment is no use. A template that does not parse counts, to be safe.
                usage = usages(project, [template], files)[path]
                if not usage or name in usage.words:
                    templates[name].add(template)
    return Uses(templates, are_computed)


def suffix_of(data: bytes) -> str | None:
    """Judged by the content, since a name can be wrong and mail clients go by the declared type."""
    return next((suffix for suffix, start in _SIGNATURES.items() if start.match(data[:4096])), None)


def safe_stem(filename: str) -> str:
    """A name that needs no quoting in a template or a URL, and that every system can store."""
    stem = PurePosixPath(filename.replace("\\", "/")).stem
    plain = unicodedata.normalize("NFKD", stem).encode("ascii", "ignore").decode().lower()
    plain = re.sub(r"[^a-z0-9_]+", "-", plain)[:60].strip("-_") or "image"
    return f"{plain}-image" if _WINDOWS_DEVICE.fullmatch(plain) else plain


def add_image(project: Project, folders: Folders, stem: str, suffix: str, data: bytes) -> Image:
    """Store it under the first name that is free, or reuse a file that has the same bytes."""
    folder = folders.confine(project.path("_assets"))
    folder.mkdir(parents=True, exist_ok=True)
    # On macOS and Windows, names that differ only by case are one file.
    taken = {path.name.lower(): path for path in folder.iterdir()}
    name, numbers = stem + suffix, count(2)
    while True:
        if name not in taken and _create(folder / name, data):
            return Image.of(name, data)
        path = taken.get(name, folder / name)
        if folders.holds(path) and Files().read(path) == data:
            return Image.of(path.name, data)
        name = f"{stem}-{next(numbers)}{suffix}"


def _create(path: Path, data: bytes) -> bool:
    try:
        with path.open("xb") as file:
            file.write(data)
    except FileExistsError:
        return False
    except OSError:  # half an image is worse than none
        path.unlink(missing_ok=True)
        raise
    return True
