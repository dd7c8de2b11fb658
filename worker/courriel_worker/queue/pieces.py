"""The pieces that packed mails share, read once and kept while there is room."""

import threading
from collections import OrderedDict
from collections.abc import Iterable

from courriel.outbox.packing import Piece
from courriel.outbox.queries import load_queries
from courriel_worker.queue.database import Database

_SQL = load_queries(__file__)

MAX_CACHED_BYTES = 32 * 2**20
_MAX_CACHED_PIECES = 1024


class Pieces:
    """A cache keyed by the digest of the content, so that no restore can make an entry stale."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._cached: OrderedDict[bytes, Piece] = OrderedDict()
        self._cached_bytes = 0
        self._lock = threading.Lock()

    def find(self, digests: Iterable[bytes]) -> dict[bytes, Piece]:
        """The pieces with these digests. Those that are missing or corrupt are left out."""
        found = {digest: self._recall(digest) or self._read(digest) for digest in digests}
        return {digest: piece for digest, piece in found.items() if piece}

    def _recall(self, digest: bytes) -> Piece | None:
        with self._lock:
            if piece := self._cached.get(digest):
                self._cached.move_to_end(digest)
            return piece

    def _read(self, digest: bytes) -> Piece | None:
        while rows := self._database.run(_SQL["read"], {"digest": digest}):
            piece_id, data = rows.pop()
            piece = Piece(data)
            if piece.digest == digest:
                self._keep(piece)
                return piece
            self._database.run(_SQL["retire"], {"id": piece_id})
        return None

    def _keep(self, piece: Piece) -> None:
        with self._lock:
            if piece.digest not in self._cached:
                self._cached[piece.digest] = piece
                self._cached_bytes += len(piece)
            while self._cached_bytes > MAX_CACHED_BYTES or len(self._cached) > _MAX_CACHED_PIECES:
                self._cached_bytes -= len(self._cached.popitem(last=False)[1])
