"""Turning the bytes of a file that a person saved into text."""

from pathlib import Path

from courriel.errors import CourrielError, TemplateError


def decode(data: bytes, path: Path, error: type[CourrielError] = TemplateError) -> str:
    """The text of a UTF-8 file, with no BOM and with `\\n` line ends."""
    hint = "Save it again as UTF-8."
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as cause:
        line = cause.object.count(b"\n", 0, cause.start) + 1
        raise error("the file is not UTF-8", path=path, line=line, hint=hint) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        message = "the file is not UTF-8 text: it holds a NUL, as UTF-16 does"
        raise error(message, path=path, line=line, hint=hint)
    return text.replace("\r\n", "\n").replace("\r", "\n")
