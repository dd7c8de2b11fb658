"""Reading a repository. Only plumbing is called, which runs no hook, filter or textconv."""

import io
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from courriel.english import English
from courriel.errors import CourrielError, location
from courriel.project.files import MAX_FILE_BYTES

# Git sets these for its hooks, relative to a folder that we do not run in.
_LOCATING_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_LINK_MODE = b"120000"


@dataclass(frozen=True)
class Revision:
    name: str
    commit: str
    """Empty if the repository has no commit yet."""
    title: str = ""


@dataclass(frozen=True)
class CommittedFile:
    path: str
    blob: bytes
    is_link: bool


@dataclass(frozen=True)
class Repository:
    top: Path

    @classmethod
    def holding(cls, path: Path) -> Self:
        folder = next(each for each in (path, *path.parents) if each.is_dir())
        result = _run(folder, "rev-parse", "--show-toplevel")
        if b"not a git repository" in result.stderr:
            raise CourrielError(
                English("%(path)s is not in a git repository", path=location(path)),
                hint=English("Run `git init`, and commit the project."),
            )
        return cls(Path(os.fsdecode(_output(result).rstrip(b"\r\n"))).resolve())

    def revision(self, name: str) -> Revision:
        """As in `git diff`, `main...` is the commit where the current branch left `main`."""
        commit = self._commit(name.removesuffix("..."))
        if not commit and name == "HEAD":
            return Revision(name, "")
        if commit and name.endswith("..."):
            commit = _run(self.top, "merge-base", commit, "HEAD").stdout.decode().strip()
        if not commit:
            is_shallow = self._git("rev-parse", "--is-shallow-repository").startswith(b"true")
            hint = English("Name a branch, a tag or a commit, such as main or HEAD~1.")
            if is_shallow:
                hint = English("This clone is shallow: run `git fetch --unshallow`.")
            raise CourrielError(English("git has no revision %(name)r", name=name), hint=hint)
        message = self._git("cat-file", "commit", commit).partition(b"\n\n")[2]
        return Revision(name, commit, message.partition(b"\n")[0].decode(errors="replace"))

    def branches(self) -> list[str]:
        """Branches and tags, the latest first."""
        options = "--count=30", "--sort=-creatordate", "--format=%(refname:short)"
        return self._git("for-each-ref", *options).decode(errors="replace").split()

    def entries(self, commit: str, path: str) -> list[CommittedFile]:
        """The files at or below a path, except those that are too large to be read."""
        entries = []
        for line in self._git("ls-tree", "-r", "-l", "-z", commit, "--", path).split(b"\0")[:-1]:
            facts, _, name = line.partition(b"\t")
            mode, kind, blob, size = facts.split()
            if kind == b"blob" and not (size.isdigit() and int(size) > MAX_FILE_BYTES):
                entries.append(CommittedFile(os.fsdecode(name), blob, mode == _LINK_MODE))
        return entries

    def contents(self, entries: Sequence[CommittedFile]) -> list[bytes]:
        asked = b"".join(entry.blob + b"\n" for entry in entries)
        answers = io.BytesIO(self._git("cat-file", "--batch", "--buffer", stdin=asked))
        contents = []
        for entry in entries:
            size = answers.readline().split()[-1]
            if not size.isdigit():
                raise CourrielError(
                    English("git lacks the earlier %(path)s", path=entry.path),
                    hint=English("Run `git fetch`."),
                )
            contents.append(answers.read(int(size) + 1)[:-1])
        return contents

    def ignored(self, path: str) -> list[str]:
        """The working tree's files at or below a path that git is told to leave out."""
        names = self._git("ls-files", "-z", "-o", "-i", "--exclude-standard", "--", path)
        return [os.fsdecode(name) for name in names.split(b"\0")[:-1]]

    def _commit(self, name: str) -> str:
        if not name or name.startswith(("-", "^")) or not name.isprintable():
            return ""
        # Two calls, since in `:/some words` git would read the suffix as part of the search.
        for suffix in ("", "^{commit}"):
            result = _run(self.top, "rev-parse", "--verify", "--quiet", name + suffix)
            if result.returncode:
                return ""
            name = result.stdout.decode().strip()
        return name

    def _git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return _output(_run(self.top, *arguments, stdin=stdin))


def _run(folder: Path, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    variables = {name: text for name, text in os.environ.items() if name not in _LOCATING_VARIABLES}
    variables |= {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
    command = ["git", "--literal-pathspecs", "-c", "core.fsmonitor=", *arguments]
    try:
        return subprocess.run(command, cwd=folder, env=variables, input=stdin, capture_output=True)
    except FileNotFoundError:
        raise CourrielError(
            English("git is not installed"),
            hint=English("Install it from https://git-scm.com."),
        ) from None


def _output(result: subprocess.CompletedProcess[bytes]) -> bytes:
    if result.returncode:
        reason = result.stderr.decode(errors="replace").strip()
        raise CourrielError(English("git failed: %(reason)s", reason=reason))
    return result.stdout
