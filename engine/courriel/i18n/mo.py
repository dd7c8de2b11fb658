"""Reading compiled `.mo` catalogs, which are all that many packages ship.

The standard library's reader keeps its entries private, and Babel's fails on an odd header.
"""

import re
import struct
from pathlib import Path

from courriel.english import English
from courriel.errors import TemplateError
from courriel.i18n.po import CatalogEntry
from courriel.i18n.source import Source

_BYTE_ORDERS = {b"\xde\x12\x04\x95": "<", b"\x95\x04\x12\xde": ">"}
_CHARSET = re.compile(rb"charset=(?!CHARSET)([\w.:-]+)")


def read_compiled(data: bytes, path: Path) -> list[CatalogEntry]:
    try:
        order = _BYTE_ORDERS[data[:4]]
        count, *tables = struct.unpack_from(f"{order}3I", data, 8)
        ids, translations = (_strings(data, order, start, count) for start in tables)
        pairs = dict(zip(ids, translations, strict=True))
        stated = _CHARSET.search(pairs.get(b"", b""))
        encoding = stated[1].decode() if stated else "utf-8"
        return [_entry(id.decode(encoding), text.decode(encoding)) for id, text in pairs.items()]
    except (LookupError, ValueError, struct.error):
        raise TemplateError(
            English("the file is damaged, or is not a compiled catalog"),
            path=path,
            hint=English("Compile it again, or reinstall its package."),
        ) from None


def _strings(data: bytes, order: str, table: int, count: int) -> list[bytes]:
    places = [struct.unpack_from(f"{order}2I", data, table + 8 * n) for n in range(count)]
    if any(start + length > len(data) for length, start in places):
        raise ValueError("the file is cut short")
    return [data[start : start + length] for length, start in places]


def _entry(id: str, translation: str) -> CatalogEntry:
    context, has_context, texts = id.rpartition("\x04")
    singular, _, plural = texts.partition("\0")
    source = Source(singular, plural or None, context if has_context else None)
    return CatalogEntry(source, tuple(translation.split("\0")))
