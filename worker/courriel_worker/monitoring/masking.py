"""Hiding addresses in text that leaves for a log or a chat room."""

import re

# Wider than any valid address: a relay may quote it in UTF-8, in quotes or URL-encoded.
_LOCAL_PART = re.compile(
    r'"(?:[^"\\\n]|\\.){0,64}"(?=@|%40)|(?<![^\s<>()\[\],;:"@])[^\s<>()\[\],;:"@]+(?=@|%40)'
)


def mask(text: str) -> str:
    """`zoe@example.com` becomes `z***@example.com`. The domain stays: it explains most failures."""
    return _LOCAL_PART.sub(_hide, text)


def _hide(match: re.Match[str]) -> str:
    local = match[0]
    return f"{local[0]}***" if len(local) > 2 and local[0] != '"' else "***"
