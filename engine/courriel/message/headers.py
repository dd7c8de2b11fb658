"""Header fields as they go on the wire.

The `email` package is ten times slower, and its folding loses spaces and encodes long URLs.
"""

import re
from base64 import b64encode
from collections.abc import Mapping

from courriel.english import English
from courriel.errors import MessageError

MAX_HEADER_CHARS = 8000
MAX_HEADERS = 100
MAX_HEAD_BYTES = 2**17  # all the headers of a finished message, or of one of its parts
MAX_LINE = 998  # RFC 5322, 2.1.1
# An app that sets one of these has its own unsubscribe page, so courriel adds neither.
UNSUBSCRIBE_HEADERS = ("list-unsubscribe", "list-unsubscribe-post")

_FOLD_AT = 76
_LINE_BREAK = re.compile("[\n\v\f\r\x85\u2028\u2029]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_NAME = re.compile(r"[!-9;-~]{1,76}")
_BEFORE_SPACES = re.compile(r"(?<! )(?= )")
# 39 bytes fit on a line once encoded, and RFC 2047 forbids a cut inside a character.
_WHOLE_CHARACTERS = re.compile(rb".{1,39}(?![\x80-\xbf])", re.DOTALL)
# Programs read these, and do not decode encoded words in them.
_STRUCTURED = re.compile(r"list-.*|references|in-reply-to|.*-to|feedback-id", re.IGNORECASE)
_ADDRESSES = re.compile(r"(?:resent-)?(?:from|sender|to|cc|bcc)|(?!in-).*-to", re.IGNORECASE)
_OURS = re.compile(
    r"date|message-id|mime-version|return-path|content-.*|resent-.*|dkim-signature", re.IGNORECASE
)
_INSTEAD = {
    "from": English("Pass %(name)s= instead.", name="sender"),
    "sender": English("Pass %(name)s= instead.", name="sender"),
    "to": English("Pass %(name)s= instead.", name="to"),
    "cc": English("Pass %(name)s= instead.", name="cc"),
    "bcc": English("Pass %(name)s= instead.", name="bcc"),
    "reply-to": English("Pass %(name)s= instead.", name="reply_to"),
    "subject": English("Write it in the mail's subject.txt."),
}


def is_text(value: object) -> bool:
    """A string, or a lazy one such as Django's, which has a string's methods and another type."""
    return isinstance(value, str) or hasattr(value, "casefold")


def one_line(value: object, what: str, limit: int = MAX_HEADER_CHARS) -> str:
    """Text that is safe in a header: a line break is refused, other control characters go."""
    if not is_text(value):
        raise MessageError(
            English("%(what)s is %(kind)s, not text", what=what, kind=type(value).__name__),
            hint=English("Pass a str, or convert it with str()."),
        )
    text = value if isinstance(value, str) else str(value)
    if len(text) > limit:
        raise MessageError(
            English("%(what)s is over %(limit)s characters long", what=what, limit=limit),
            hint=English("Shorten it."),
        )
    if found := _LINE_BREAK.search(text):
        raise MessageError(
            English("%(what)s holds a line break (%(found)r)", what=what, found=found[0]),
            hint=English("Remove it: it would start another header."),
        )
    return _CONTROL.sub("", text)


def encoded_word(data: bytes) -> str:
    return f"=?utf-8?b?{b64encode(data).decode()}?="


def fold(name: str, value: str) -> str:
    """The field, cut before spaces into short lines."""
    if len(line := f"{name}: {value}") <= _FOLD_AT:
        return line + "\r\n"
    first, *words = _BEFORE_SPACES.split(value)
    lines = [f"{name}: {first}"]
    for word in words:
        if len(lines[-1]) + len(word) > _FOLD_AT:
            lines.append(word)
        else:
            lines[-1] += word
    return "\r\n".join(lines) + "\r\n"


def text_field(name: str, text: str) -> str:
    """A field of free text, which decodes to exactly `text`."""
    if text.isascii() and text == text.strip() and "=?" not in text:
        field = fold(name, text)
        if _fits(field):
            return field
    words = map(encoded_word, _WHOLE_CHARACTERS.findall(text.encode()))
    return fold(name, " ".join(words))


def custom_fields(headers: Mapping[str, object], idempotency_header: str) -> list[str]:
    """The fields for a caller's `headers=`."""
    if len(headers) > MAX_HEADERS:
        raise MessageError(
            English("there are over %(limit)d headers", limit=MAX_HEADERS),
            hint=English("Pass fewer."),
        )
    fields = []
    for name, value in headers.items():
        _check_name(name, idempotency_header)
        text = one_line(
            str(value) if isinstance(value, int) else value,
            English("the header %(name)s", name=name),
        )
        fields.append(any_field(name, text.strip()))
    return fields


def any_field(name: str, text: str) -> str:
    return (_structured_field if _STRUCTURED.fullmatch(name) else text_field)(name, text)


def unsubscribe_fields(url: str) -> list[str]:
    """RFC 8058: the mailbox shows its own button, which POSTs to the URL."""
    return [
        _structured_field("List-Unsubscribe", f"<{url}>"),
        "List-Unsubscribe-Post: List-Unsubscribe=One-Click\r\n",
    ]


def holds_addresses(name: str) -> bool:
    return bool(_ADDRESSES.fullmatch(name))


def check_header_name(name: object) -> None:
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise MessageError(
            English("%(name)s is not a header name", name=f"{name!r:.100}"),
            hint=English("Use letters, digits and hyphens."),
        )


def _check_name(name: str, idempotency_header: str) -> None:
    check_header_name(name)
    if name.lower() in _INSTEAD:
        raise MessageError(
            English("headers cannot set %(name)s", name=name), hint=_INSTEAD[name.lower()]
        )
    if _OURS.fullmatch(name) or name.lower() == idempotency_header.lower():
        raise MessageError(
            English("headers cannot set %(name)s", name=name),
            hint=English("Remove it: courriel or the relay writes it."),
        )


def _structured_field(name: str, value: str) -> str:
    if not value.isascii():
        raise MessageError(
            English("the header %(name)s is not ASCII, so mail clients would ignore it", name=name),
            hint=English("Percent-encode its URLs with urllib.parse.quote."),
        )
    field = fold(name, value)
    if not _fits(field):
        raise MessageError(
            English(
                "the header %(name)s does not fit in SMTP's lines of %(limit)d bytes",
                name=name,
                limit=MAX_LINE,
            ),
            hint=English("Shorten its longest URL or word."),
        )
    return field


def _fits(field: str) -> bool:
    return all(len(line) <= MAX_LINE for line in field.split("\r\n"))
