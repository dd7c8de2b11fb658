"""Writes every mail, in each locale and with each sample, as pages that need no server."""

import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from courriel.cores import for_each_mail
from courriel.errors import CourrielError, location
from courriel.i18n.languages import available_locales
from courriel.mail import Mail
from courriel.project.saving import folder_lock
from courriel.rendering.clients import Client
from courriel.rendering.renderer import Renderer
from courriel.settings import Settings
from courriel_studio.shell.assets import static_folders
from courriel_studio.shell.rendering import render_text
from courriel_studio.workspace.clients import Losses, as_shown_by, losses_in
from courriel_studio.workspace.documents import browser_html, in_scheme
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.renders import Preview, Previews, sample_names

_MARK = ".courriel-export"
_WRITTEN = ("index.html", "mails", "static")
_STYLED_PARTS = ("shell", "gallery", "preview", "export")
# A render can be opened outside its frame, and a static host sends no policy of its own.
_NO_SCRIPT = (
    '<!doctype html><meta http-equiv="Content-Security-Policy" '
    "content=\"script-src 'none'; object-src 'none'; frame-src 'none'\">"
)
_LINKS_IN_NEW_TAB = '<base target="_blank">'

_Card = tuple[str, str, str | None]
"""A mail's name, its first sample, and the subject that it renders with."""


@dataclass(frozen=True)
class Export:
    mails: list[str]
    errors: list[str]


def export_gallery(
    settings: Settings, folder: Path, only: Sequence[str] = (), clients: Sequence[Client] = ()
) -> Export:
    """Export every mail, or those that `only` names."""
    renderer = Renderer(settings)
    mails = list(only) or renderer.project.mails()
    if not mails:
        raise CourrielError(
            f"there is no mail in {location(settings.templates)}",
            hint="Run `courriel init`, or correct the templates setting.",
        )
    if Folders(settings).holds(folder / "index.html"):
        raise CourrielError(
            f"{location(folder)} is among the mails' own files",
            hint="Choose a folder outside the templates and locales folders.",
        )
    with _replacing(folder) as new:
        _copy_styles(new)
        return _write_site(new, renderer, mails, clients)


def _write_site(
    folder: Path, renderer: Renderer, mails: list[str], clients: Sequence[Client]
) -> Export:
    settings = renderer.settings
    folders, locales = Folders(settings), available_locales(settings)
    previews = Previews(renderer, folders)

    def write_mail(name: str) -> tuple[_Card, list[str]]:
        cards, errors = [], []
        samples = sample_names(renderer.project, name)
        for sample in samples:
            renders = {locale: previews.get(name, locale, sample) for locale in locales}
            errors += [str(each.error) for each in renders.values() if each.error]
            for locale, preview in renders.items():
                _write_render(folder / "mails" / name, f"{sample}.{locale}", preview)
                if clients and preview.mail:
                    marked = previews.get(name, locale, sample, inspect=True)
                    files = folders.files()
                    losses = [losses_in(each, marked, renderer.project, files) for each in clients]
                    _write_clients(folder, settings, preview.mail, locale, sample, losses)
            context = {
                "name": name,
                "sample": sample,
                "samples": samples,
                "renders": renders,
                "clients": clients,
            }
            _write_page(folder, f"mails/{name}/{_page_of(sample)}", "mail", settings, context)
            first = renders[locales[0]].mail
            cards.append((name, sample, first.subject if first else None))
        return cards[0], errors

    written = list(for_each_mail(write_mail, mails, settings))
    cards = [card for card, _ in written]
    _write_page(folder, "index.html", "index", settings, {"cards": cards, "locales": locales})
    return Export(mails, list(dict.fromkeys(error for _, errors in written for error in errors)))


@contextmanager
def _replacing(folder: Path) -> Iterator[Path]:
    """Gives a folder to write in. It replaces an earlier export only once it is complete."""
    folder.mkdir(parents=True, exist_ok=True)
    taken = [name for name in _WRITTEN if (folder / name).exists()]
    if taken and not (folder / _MARK).exists():
        raise CourrielError(
            f"{location(folder / taken[0])} exists, and is not from an earlier export",
            hint="Choose another folder.",
        )
    (folder / _MARK).touch()
    with tempfile.TemporaryDirectory(prefix=f"{_MARK}-", dir=folder) as new:
        yield Path(new)
        with folder_lock(folder):  # or two exports that end together would mix their files
            for name in _WRITTEN:
                with suppress(FileNotFoundError):
                    (folder / name).rename(Path(new, f"old-{name}"))
                Path(new, name).rename(folder / name)


def _copy_styles(folder: Path) -> None:
    for part in _STYLED_PARTS:
        (folder / "static" / part).mkdir(parents=True)
        for path in static_folders()[part].iterdir():
            if path.suffix != ".js":
                shutil.copyfile(path, folder / "static" / part / path.name)


def _page_of(sample: str) -> str:
    """The page of a sample `default.fr` must not take the name of `default`'s French render."""
    return f"{sample}.index.html" if "." in sample else f"{sample}.html"


def _write_render(folder: Path, stem: str, preview: Preview) -> None:
    if preview.mail:
        _write_html(folder / f"{stem}.html", preview.mail)
        _write(folder / f"{stem}.txt", preview.mail.text, "utf-8-sig")


def _write_clients(
    folder: Path, settings: Settings, mail: Mail, locale: str, sample: str, losses: list[Losses]
) -> None:
    # No mail's name has a part that starts with an underscore.
    inside, stem = f"mails/{mail.template}/_clients", f"{sample}.{locale}"
    for client in (each.client for each in losses):
        _write_html(folder / inside / client / f"{stem}.html", as_shown_by(client, mail))
    context = {
        "name": mail.template,
        "sample": sample,
        "locale": locale,
        "stem": stem,
        "losses": losses,
        "folders": Folders(settings),
    }
    _write_page(folder, f"{inside}/{stem}.html", "clients", settings, context)


def _write_html(path: Path, mail: Mail) -> None:
    html = _NO_SCRIPT + _LINKS_IN_NEW_TAB + in_scheme(browser_html(mail), "light")
    # With a BOM, browsers read UTF-8 whatever the host says.
    _write(path, html, "utf-8-sig")


def _write_page(
    folder: Path, name: str, page: str, settings: Settings, context: Mapping[str, object]
) -> None:
    html = render_text(
        f"export/pages/{page}.html",
        {"studio": False, "sender": settings.sender or "", "page_of": _page_of, **context},
        languages=settings.default_locale,
        root="/".join([".."] * name.count("/")) or ".",
    )
    _write(folder / name, html, "utf-8")


def _write(path: Path, text: str, encoding: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding, newline="")
