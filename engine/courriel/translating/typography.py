"""French sets a space before `: ; ! ?` and inside « », and a line must not break there."""

import re

from courriel.html import splice
from courriel.i18n.locales import language_of
from courriel.i18n.markup import ENTITY, mask_tags

# The narrow one is finer, but Latin-1 catalogs and some of Outlook's fonts lack it.
NO_BREAK_SPACE = "\u00a0"

_LEFT_ALONE = rf"{ENTITY.pattern}|https?://\S+"
_ENDS = r"(?=[!?]*(?:\s|$|<|»))"
_BREAKING = rf"(?<=\S) (?=[:;!?]{_ENDS}|»)|(?<=«) "
_IN_QUOTES = r"(?<=«)(?=[^\s&])|(?<=[^\s;])(?=»)"


def _gaps(signs: str) -> re.Pattern[str]:
    absent = rf"(?<=[\w)>»])(?=[{signs}]{_ENDS})"
    return re.compile(rf"(?P<gap>{_BREAKING}|{absent}|{_IN_QUOTES})|{_LEFT_ALONE}", re.IGNORECASE)


_USUAL = _gaps(":;!?")
_CANADIAN = _gaps(":")  # no space is needed before the others there


def fix_spacing(text: str, locale: str) -> str:
    if language_of(locale) != "fr" or not re.search("[:;!?«»]", text):
        return text
    gaps = _CANADIAN if locale == "fr_CA" else _USUAL
    found = (match for match in gaps.finditer(mask_tags(text)) if match["gap"] is not None)
    return splice(text, ((*gap.span(), NO_BREAK_SPACE) for gap in found))
