"""Making text from a relay or a handler fit to be stored, logged and shown."""

import re
from collections.abc import Iterable
from email.errors import HeaderParseError
from email.header import decode_header, make_header

MAX_TEXT_CHARS = 1000

# This matches more than valid addresses, since a relay may write one in UTF-8, in quotes or
# URL-encoded.
_LOCAL_PART = re.compile(
    r'"(?:[^"\\\n]|\\.){0,64}"(?=@|%40)|(?<![^\s<>()\[\],;:"@])[^\s<>()\[\],;:"@]+(?=@|%40)'
)
_SUBJECT = re.compile(rb"\nSubject:(.*(?:\n[ \t].*)*)")
_WORD = re.compile(r"\S+")
_PLAIN_WORD = re.compile(r"(?<!\S)[A-Za-z][A-Za-z'-]*(?=[.,:;!]?(?!\S))")
_WORDS_IN_A_CAUSE = 6
_CODE = re.compile(r"[^\W_]*\d[^\W_]*(?:[ .-][^\W_]*\d[^\W_]*)*")  # also 123-456
_IN_QUOTES = re.compile(r"""(?<=["'“«])[^"'”»]{4,}(?=["'”»])""")
# Shorter runs of characters are shared by chance, as "message " is.
_QUOTE_CHARS = 10


class Masked(str):
    """Text that `mask` leaves alone, because the addresses in it are meant to be read."""


def printable(text: str) -> str:
    """One short line that PostgreSQL and a terminal can take: no NUL, escape or lone surrogate."""
    text = text[:MAX_TEXT_CHARS]
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def mask(text: str) -> str:
    """`zoe@example.com` becomes `z***@example.com`. The domain stays: it explains most failures."""
    return text if isinstance(text, Masked) else _LOCAL_PART.sub(_hide, text)


def _hide(match: re.Match[str]) -> str:
    local = match[0]
    return f"{local[0]}***" if len(local) > 2 and local[0] != '"' else "***"


def without_secrets(text: str, secrets: Iterable[str]) -> str:
    """Hide passwords and keys, since a server may quote the one that it refuses."""
    # A secret of under six characters is more likely to match an ordinary word of the text.
    for secret in sorted((each for each in secrets if len(each) >= 6), key=len, reverse=True):
        text = text.replace(secret, "[secret]")
    return text


def plain_words(text: str) -> str:
    """The first few words that are not names or ids, which are the same for every mail."""
    return " ".join(_PLAIN_WORD.findall(text)[:_WORDS_IN_A_CAUSE])


def subject_of(message: bytes) -> str:
    field = _SUBJECT.search(message)
    written = " ".join(field[1].decode(errors="replace").split()) if field else ""
    try:
        return str(make_header(decode_header(written))) if "=?" in written else written
    except (HeaderParseError, LookupError, UnicodeError):
        return written


def without_mailbox(reply: str, recipient: str) -> str:
    """Hide a mailbox that is quoted without its domain, which `mask` and `forget` would miss."""
    mailbox = recipient.rpartition("@")[0]
    # A short one, such as "user" or "mail", is more likely a word of the reply itself.
    if len(mailbox) < 5 or mailbox.lower() not in reply.lower():
        return reply
    alone = rf"(?<![\w.+@-]){re.escape(mailbox)}(?![\w+@%-]|\.\w)"
    return re.sub(alone, "[recipient]", reply, flags=re.IGNORECASE)


def without_subject(reply: str, subject: str) -> str:
    """Hide what a reply quotes of the subject, since that can hold a login code.

    A spam filter may quote it whole, cut short, encoded or mangled. Everything from the first
    quoted word to the last is hidden.
    """
    text, secret = reply.lower(), " ".join(subject.lower().split())
    if len(text) != len(reply):  # a few letters grow when lowered, which would shift the spans
        reply = text
    spans = [found.span() for found in re.finditer(r"=\?[\w-]+\?[bq]\?\S*", text)]
    if len(secret) >= _QUOTE_CHARS:
        starts = range(len(text) - _QUOTE_CHARS + 1)
        spans += [(n, n + _QUOTE_CHARS) for n in starts if text[n : n + _QUOTE_CHARS] in secret]
    codes = [*_CODE.findall(secret), *re.findall(r"\d+", secret)]
    quoted = [piece for piece in _IN_QUOTES.findall(text) if piece in secret]
    for piece in [secret, *quoted, *(code for code in codes if len(code) >= 4)]:
        if piece and piece in text:
            whole_words = re.finditer(rf"(?<![a-z0-9]){re.escape(piece)}(?![a-z0-9])", text)
            spans += [found.span() for found in whole_words]
    if not spans:
        return reply
    start, end = min(spans)[0], max(end for _, end in spans)
    words = [word for word in _WORD.finditer(reply) if word.end() > start and word.start() < end]
    return f"{reply[: words[0].start()]}[subject]{reply[words[-1].end() :]}"
