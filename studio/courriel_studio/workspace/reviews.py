"""What `courriel check` finds in a mail, and how much of it is translated."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from courriel.errors import TemplateError
from courriel.i18n.languages import catalog_paths
from courriel.project.files import Files
from courriel.rendering.renderer import Renderer
from courriel.rendering.sources import mail_sources
from courriel_studio.workspace.files import Folders
from courriel_studio.workspace.renders import Memo, sample_names

if TYPE_CHECKING:
    from courriel.checks.checker import Checker
    from courriel.checks.findings import Finding
    from courriel.translating.review import Coverage

_KEPT = 1000


@dataclass(frozen=True)
class Review:
    findings: list["Finding"]
    coverage: Mapping[str, "Coverage"]


class Reviews:
    def __init__(self, renderer: Renderer, folders: Folders) -> None:
        self._renderer = renderer
        self._folders = folders
        self._memo = Memo[Review](_KEPT)
        self._one_at_a_time = asyncio.Lock()

    async def get(
        self, request: Request, name: str, drafts: Mapping[Path, bytes] | None = None
    ) -> Review | None:
        """Reviews run one at a time. Returns None if the page was closed while this one waited."""
        async with self._one_at_a_time:
            if await request.is_disconnected():
                return None
            return await run_in_threadpool(self._get, name, drafts)

    def _get(self, name: str, drafts: Mapping[Path, bytes] | None) -> Review:
        samples = sample_names(self._renderer.project, name)
        key = (name, bool(drafts), *samples, *catalog_paths(self._renderer.settings).values())
        open_files = partial(self._folders.files, drafts)
        return self._memo.get(key, open_files, partial(self._review, name))

    def _review(self, name: str, files: Files) -> Review:
        from courriel.translating.review import mail_coverage  # loaded late, as the checker is

        findings = self._checker.mail(name, files)
        coverage: Mapping[str, Coverage] = {}
        with suppress(TemplateError):  # it is among the findings
            sources = mail_sources(self._renderer.project, name, files)
            coverage = mail_coverage(self._renderer.settings, sources, files)
        return Review(sorted(findings, key=lambda finding: finding.level != "error"), coverage)

    @cached_property
    def _checker(self) -> "Checker":
        from courriel.checks.checker import Checker  # would delay the first paint by 30 ms

        return Checker(self._renderer)
