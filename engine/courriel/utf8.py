"""Turning the bytes of a file that a person saved into text, and back."""

import codecs
import re
from difflib import SequenceMatcher
from pathlib import Path

from courriel.english import English
from courriel.errors import CourrielError, TemplateError

_ENDS = (b"\n", b"\r\n", b"\r")
_LINE_END = re.compile(rb"(\r\n|\r|\n)")


def decode(data: bytes, path: Path, error: type[CourrielError] = TemplateError) -> str:
    """The text of a UTF-8 file, with no BOM and with `\\n` line ends."""
    hint = English("Save it again as UTF-8.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as cause:
        line = cause.object.count(b"\n", 0, cause.start) + 1
        raise error(English("the file is not UTF-8"), path=path, line=line, hint=hint) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        message = English("the file is not UTF-8 text: it holds a NUL, as UTF-16 does")
        raise error(message, path=path, line=line, hint=hint)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def encode_like(before: bytes, text: str) -> bytes:
    """Encode `text` with the BOM and line ends of `before`, so that a diff shows only the edit."""
    lines = text.encode("utf-8", "replace").replace(b"\r\n", b"\n").split(b"\n")
    bom = codecs.BOM_UTF8 if before.startswith(codecs.BOM_UTF8) else b""
    pieces = _LINE_END.split(before.removeprefix(bom))
    old_lines, old_ends = pieces[:-1:2], pieces[1::2]
    ends = [max(_ENDS, key=old_ends.count)] * (len(lines) - 1)
    if len(set(old_ends)) > 1:  # each line keeps the end of the one that stood in its place
        for _, *spans in SequenceMatcher(None, old_lines, lines[:-1]).get_opcodes():
            for old, new in zip(range(*spans[:2]), range(*spans[2:]), strict=False):
                ends[new] = old_ends[old]
    return bom + b"".join(line + end for line, end in zip(lines, [*ends, b""], strict=True))
