"""Keeping `javascript:` and `data:` addresses out of links, however they got there."""

import re

# Browsers skip tabs and line ends inside a scheme, and spaces before it.
_SCHEMES = "|".join(r"\s*".join(scheme) for scheme in ("javascript:", "vbscript:", "data:"))
_SUSPECT = re.compile(rf"""=\s*+["']\s*+(?i:{_SCHEMES})""")
_LINK = re.compile(
    rf"""(?<=[\s:"'])(href|action|formaction)\s*+=\s*+(?:"\s*+(?:{_SCHEMES})[^"]*+"
    |'\s*+(?:{_SCHEMES})[^']*+')""",
    re.IGNORECASE | re.VERBOSE,
)


def defuse_links(markup: str) -> str:
    """A value's quotes are escaped, so only real attributes match, never visible text."""
    return _LINK.sub(r'\1="#"', markup) if _SUSPECT.search(markup) else markup
