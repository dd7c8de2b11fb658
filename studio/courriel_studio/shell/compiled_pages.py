"""Keeping the studio's own pages compiled between runs, which saves the first paint 200 ms."""

import os
from contextlib import suppress
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket, FileSystemBytecodeCache


class CompiledPages(FileSystemBytecodeCache):
    """The cache is in the user's folder: in the project's, someone else could plant code in it.

    If the cache cannot be read or written, the page is simply compiled again.
    """

    def __init__(self, setup: Path) -> None:
        """`setup` is the module with the environment's options, which also shape the code."""
        home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        super().__init__(os.path.join(home, "courriel", "pages"))
        self._version = jinja2.__version__ + setup.read_text(encoding="utf-8")

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(self._version + source)

    def load_bytecode(self, bucket: Bucket) -> None:
        if os.path.isabs(self.directory):  # with no home, it would be a folder of the project
            with suppress(Exception):  # a damaged pickle can raise anything
                super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        if os.path.isabs(self.directory):
            with suppress(OSError):
                os.makedirs(self.directory, mode=0o700, exist_ok=True)
                super().dump_bytecode(bucket)
