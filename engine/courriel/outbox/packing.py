"""Storing once what mails share.

A rendered mail is stored in three parts. Its headers up to the Subject stay as they are in
`outbox.body`, where a resend can rewrite them. Its images, and a batch's attachments, are pieces:
rows of their own, found by their digest. The rest is compressed against one more piece, its
template's dictionary.

The packed body is the number of its pieces, the digest of each (the dictionary's first), and a zstd
frame. The frame holds the offset of each file and of the end, and then the mail without its files.
The number and the offsets have four bytes, little-endian.
"""

import struct
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from hashlib import sha256

import zstandard

from courriel.errors import CourrielError
from courriel.mail import InlineImage, Mail
from courriel.message.parts import Encode, as_base64, as_quoted_printable, mime_tree

_DIGEST_BYTES = 32
_COUNT = struct.Struct("<I")
_MAX_DICTIONARY_BYTES = 2**18
_MAX_FRAME_BYTES = 2**30  # PostgreSQL holds no larger value
# A smaller file takes less room than the rows that would tie it to its mail.
_MIN_FILE_BYTES = 256
# Level 6 makes an ordinary mail a fifth smaller than level 3, for 0.04 ms more. On a large mail it
# would take too long.
_SMALL_BYTES, _SMALL_LEVEL, _LARGE_LEVEL = 2**16, 6, 3
# A mail with no content, which teaches the dictionary the lines that surround every mail's parts.
_EMPTY_MAIL = Mail(
    "", "", "", " ", "", images=(InlineImage("@courriel", "logo.png", "image/png", b""),)
)
_HEADERS = b"Auto-Submitted: auto-generated\r\nMIME-Version: 1.0\r\nContent-Language: en\r\n"


class DamagedBodyError(CourrielError):
    """A stored mail cannot be put together again."""

    def __init__(self, problem: str) -> None:
        super().__init__(f"the stored mail is damaged: {problem}", hint="Enqueue it again.")


class Piece(bytes):
    """Bytes that several mails may share: a file in base64, or a dictionary."""

    @cached_property
    def digest(self) -> bytes:
        return sha256(self).digest()


@dataclass(frozen=True)
class Packed:
    """All of a message but its first headers."""

    data: bytes = field(repr=False)
    size: int
    """In bytes, once it is unpacked."""
    pieces: tuple[Piece, ...] = field(repr=False)


class FileEncoder:
    """Encodes the files of one mail after another, and reuses those that the last mail had."""

    def __init__(self) -> None:
        self._last: dict[bytes, bytes] = {}
        self._current: dict[bytes, bytes] = {}

    def next_mail(self) -> Encode:
        """Start another mail, and return the function that encodes its files."""
        self._last, self._current = self._current, {}
        return self._encode

    def _encode(self, data: bytes) -> bytes:
        self._current[data] = self._last.get(data) or _file_piece(data)
        return self._current[data]


def _file_piece(data: bytes) -> bytes:
    return Piece(as_base64(data)) if len(data) >= _MIN_FILE_BYTES else as_base64(data)


asset_piece = lru_cache(maxsize=64)(_file_piece)


def dictionary_piece(boilerplate: str) -> Piece:
    text = as_quoted_printable(boilerplate.encode(errors="replace"))
    around = b"".join([_HEADERS, *mime_tree(_EMPTY_MAIL, [], "", as_base64)])
    return Piece(around + text[:_MAX_DICTIONARY_BYTES])


def pack(chunks: Sequence[bytes], dictionary: Piece) -> Packed:
    """Each chunk that is a `Piece` is left out, and named by its digest."""
    pieces, places, own, size = [dictionary], [], [], 0
    for chunk in chunks:
        if isinstance(chunk, Piece):
            pieces.append(chunk)
            places.append(size)
        else:
            own.append(chunk)
            size += len(chunk)
    frame = _compressed(b"".join([*map(_COUNT.pack, [*places, size]), *own]), dictionary)
    data = b"".join([_COUNT.pack(len(pieces)), *(piece.digest for piece in pieces), frame])
    return Packed(data, sum(map(len, chunks)), tuple(pieces))


def digests_in(packed: bytes) -> list[bytes]:
    """The digests of the pieces that `unpack` needs."""
    end = _COUNT.size + _DIGEST_BYTES * int.from_bytes(packed[: _COUNT.size], "little")
    if not _COUNT.size < end < len(packed):
        raise DamagedBodyError("its content is missing or cut short")
    return [packed[at : at + _DIGEST_BYTES] for at in range(_COUNT.size, end, _DIGEST_BYTES)]


def unpack(body: bytes, packed: bytes, pieces: Mapping[bytes, Piece]) -> bytes:
    """The bytes that were enqueued, from the row's `body` and what was packed.

    `pieces` are keyed by the digest that they have now, so that a corrupt one is not found.
    """
    digests = digests_in(packed)
    try:
        dictionary, *files = [pieces[digest] for digest in digests]
    except KeyError as error:
        problem = f"the shared piece {error.args[0].hex()[:12]} is missing or corrupt"
        raise DamagedBodyError(problem) from None
    frame = memoryview(packed)[_COUNT.size + _DIGEST_BYTES * len(digests) :]
    try:
        content = _decompressed(frame, dictionary)
        places = struct.unpack_from(f"<{len(files) + 1}I", content)
    except (zstandard.ZstdError, struct.error):
        raise DamagedBodyError("its content does not decompress") from None
    own, start = memoryview(content)[_COUNT.size * len(places) :], 0
    chunks: list[bytes | memoryview] = [body]
    for place, file in zip(places, [*files, b""], strict=True):
        chunks += [own[start:place], file]
        start = place
    return b"".join(chunks)


def unpack_stored(body: bytes, stored: Sequence[str] | None) -> bytes:
    """`unpack`, for what `courriel.packed_with_pieces` returns. A plain row has None."""
    if stored is None:
        return body
    packed, *pieces = map(bytes.fromhex, stored)
    return unpack(body, packed, {piece.digest: piece for piece in map(Piece, pieces)})


# The standard library's zstd would add a tenth to a worker's time for each mail.
def _compressed(data: bytes, dictionary: Piece) -> bytes:
    level = _SMALL_LEVEL if len(data) < _SMALL_BYTES else _LARGE_LEVEL
    tables = _tables(dictionary, level)
    return zstandard.ZstdCompressor(level, tables, write_checksum=True).compress(data)


def _decompressed(frame: memoryview, dictionary: Piece) -> bytes:
    # The size that the frame states is allocated before the checksum is read.
    if zstandard.frame_content_size(frame) > _MAX_FRAME_BYTES:
        raise DamagedBodyError("its size is wrong")
    decompressor = _decompressor(dictionary, threading.get_ident())
    return decompressor.decompress(frame, allow_extra_data=False)


@lru_cache(maxsize=64)
def _decompressor(dictionary: Piece, thread: int) -> zstandard.ZstdDecompressor:
    """Making one takes longer than using it, and two threads cannot use one at the same time."""
    return zstandard.ZstdDecompressor(_tables(dictionary))


@lru_cache(maxsize=32)  # The tables of one dictionary take up to a megabyte.
def _tables(dictionary: Piece, compression_level: int = 0) -> zstandard.ZstdCompressionDict:
    tables = zstandard.ZstdCompressionDict(dictionary, zstandard.DICT_TYPE_RAWCONTENT)
    if compression_level:
        tables.precompute_compress(compression_level)
    return tables
