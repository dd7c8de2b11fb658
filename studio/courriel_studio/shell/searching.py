"""Text as the search fields compare it."""

import re
import unicodedata
from functools import lru_cache

_ACCENTS = re.compile("[\u0300-\u036f]")


@lru_cache(maxsize=2**16)
def folded(text: str) -> str:
    """Neither case, accents nor the kind of apostrophe or space matters in a search."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()
    return plain.replace("’", "'").replace("_", " ")
