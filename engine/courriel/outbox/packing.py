"""Storing once what mails share.

A rendered mail is stored in three parts. Its headers up to the Subject stay as they are in
`outbox.body`, where a resend can rewrite them. Its images, and a batch's attachments, are pieces:
rows of their own, found by their digest. The rest is compressed against one more piece, its
template's dictionary.

The packed body is the number of its pieces, the digest of each (the dictionary's first), and a zstd
frame. The frame holds a count, that many numbers, and then the lines. The numbers are the offset of
each file, followed by the length of each line. Counts and numbers have four bytes, little-endian.

Quoted-printable breaks lines at places that shift from mail to mail, which would cut every match
with the dictionary short. So a line here is the text between two such soft breaks, and the
breaks themselves are left out.
"""

import os
import struct
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from hashlib import sha256
from io import BytesIO

from courriel.errors import CourrielError
from courriel.mail import InlineImage, Mail
from courriel.message.parts import Encode, as_base64, as_quoted_printable, mime_tree

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_SOFT_BREAK = b"=\r\n"
_DIGEST_BYTES = 32
_COUNT = struct.Struct("<I")
_MAX_DICTIONARY_BYTES = 2**18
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
    text = as_quoted_printable(boilerplate.encode(errors="replace")).replace(_SOFT_BREAK, b"")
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
    lines = b"".join(own).split(_SOFT_BREAK)
    count = len(places) + len(lines)
    numbers = struct.pack(f"<{1 + count}I", count, *places, *map(len, lines))
    frame = _compressed(b"".join([numbers, *lines]), dictionary)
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
    frame = packed[_COUNT.size + _DIGEST_BYTES * len(digests) :]
    try:
        stream = BytesIO(zstd.decompress(frame, _loaded(dictionary)))
        [count] = _COUNT.unpack(stream.read(_COUNT.size))
        numbers = struct.unpack(f"<{count}I", stream.read(_COUNT.size * count))
    except (zstd.ZstdError, struct.error):
        raise DamagedBodyError("its content does not decompress") from None
    own = _SOFT_BREAK.join(map(stream.read, numbers[len(files) :]))
    chunks, start = [body], 0
    for place, file in zip(numbers, files, strict=False):
        chunks += [own[start:place], file]
        start = place
    return b"".join([*chunks, own[start:]])


def unpack_stored(body: bytes, stored: Sequence[str] | None) -> bytes:
    """`unpack`, for what `courriel.packed_with_pieces` returns. A plain row has None."""
    if stored is None:
        return body
    packed, *pieces = map(bytes.fromhex, stored)
    return unpack(body, packed, {piece.digest: piece for piece in map(Piece, pieces)})


def _compressed(data: bytes, dictionary: Piece) -> bytes:
    if len(data) < _SMALL_BYTES:
        compressor = _shared_compressor(dictionary, os.getpid())
    else:
        compressor = _compressor(dictionary, _LARGE_LEVEL)
    return compressor.compress(data, compressor.FLUSH_FRAME)


@lru_cache(maxsize=16)
def _shared_compressor(dictionary: Piece, process_id: int) -> zstd.ZstdCompressor:
    """Threads share it under its lock. A forked process gets its own, as the lock may be held."""
    return _compressor(dictionary, _SMALL_LEVEL)


def _compressor(dictionary: Piece, level: int) -> zstd.ZstdCompressor:
    options: dict[int, int] = {
        zstd.CompressionParameter.compression_level: level,
        zstd.CompressionParameter.checksum_flag: 1,
    }
    return zstd.ZstdCompressor(options=options, zstd_dict=_loaded(dictionary).as_digested_dict)


@lru_cache(maxsize=32)  # The tables of one dictionary take up to a megabyte.
def _loaded(dictionary: Piece) -> zstd.ZstdDict:
    return zstd.ZstdDict(dictionary, is_raw=True)
