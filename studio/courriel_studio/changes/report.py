"""Writes the Changes tab as pages that need no server."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from courriel.changes.diff import Diff
from courriel.changes.grouping import Change
from courriel.changes.side import Variant
from courriel.errors import CourrielError, location
from courriel_studio.changes.scene import BeforeAndAfter, page_context
from courriel_studio.shell.assets import static_folders
from courriel_studio.shell.rendering import render_text

MAX_PAGES = 250
"""A page holds a mail twice, so their number is limited. Every change still gets its first."""

_MARK = ".courriel-diff"
_PAGES = "change-*.html"


def write_report(diff: Diff, folder: Path, language: str) -> None:
    _prepare(folder)
    names = {key: f"change-{number}.html" for number, key in enumerate(_chosen(diff))}
    indexes = {id(change): index for index, change in enumerate(diff.changes)}

    def address(change: Change, variant: Variant) -> str | None:
        name = names.get((indexes[id(change)], variant))
        return "index.html" if name == "change-0.html" else name

    def write(name: str, context: Mapping[str, object]) -> None:
        shared = {"revision": diff.comparison.revision, "fault": diff.comparison.fault}
        context = {"studio": False, "problem": None, **shared, **context}
        html = render_text("changes/pages/report.html", context, languages=language, root=".")
        (folder / name).write_text(html, "utf-8", "replace", newline="")

    if not diff.changes:
        write("index.html", {"changes": []})
    for index, variant in names:
        change = diff.changes[index]
        scene = BeforeAndAfter(diff.comparison, variant, change.earlier_name)
        write(str(address(change, variant)), page_context(diff, change, scene, address))


def _chosen(diff: Diff) -> list[tuple[int, Variant]]:
    """Each change's first render, then each of its mails' first, then the others."""
    ranks: dict[tuple[int, Variant], int] = {}
    for index, change in enumerate(diff.changes):
        mails: set[str] = set()
        for variant in (each.variant for each in change.differences):
            ranks[index, variant] = 2 if variant.mail in mails else 1 if mails else 0
            mails.add(variant.mail)
    return sorted(ranks, key=ranks.__getitem__)[: max(MAX_PAGES, len(diff.changes))]


def _prepare(folder: Path) -> None:
    """An earlier report is replaced. Nothing else is touched."""
    folder.mkdir(parents=True, exist_ok=True)
    pages = list(folder.glob(_PAGES))
    taken = [path for path in (folder / "index.html", folder / "static", *pages) if path.exists()]
    if taken and not (folder / _MARK).exists():
        raise CourrielError(
            f"{location(taken[0])} exists, and is not from an earlier report",
            hint="Choose another folder.",
        )
    (folder / _MARK).touch()
    for page in pages:
        page.unlink()
    for part, left_out in (("shell", ["*.js"]), ("changes", [])):
        source, ignore = static_folders()[part], shutil.ignore_patterns(*left_out)
        shutil.copytree(source, folder / "static" / part, ignore=ignore, dirs_exist_ok=True)
