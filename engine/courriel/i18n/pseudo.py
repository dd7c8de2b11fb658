"""Two made-up locales that show a designer what translation will do to a mail."""

import re

from courriel.html import splice
from courriel.i18n.markup import ENTITY, mask_tags
from courriel.i18n.placeholders import PLACEHOLDER

ACCENTED = "en_XA"
RIGHT_TO_LEFT = "ar_XB"
PSEUDO_LOCALES = (ACCENTED, RIGHT_TO_LEFT)

_WORD = re.compile(
    rf"{ENTITY.pattern.replace('#', '[#]')}|{PLACEHOLDER.pattern}"
    r"|https?://\S+|(?P<word>[^\W\d_]+)",
    re.IGNORECASE | re.VERBOSE,
)
_ACCENTS = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "áƀçðéƒĝĥîĵķļɱñöþǫŕšţûṽŵẋýžÅƁÇÐÉƑĜĤÎĴĶĻṀÑÖÞǪŔŠŢÛṼŴẊÝŽ",
)


def pseudo_translate(text: str, locale: str) -> str:
    """Change the words, and leave tags, placeholders and links as they are."""
    change = _lengthen if locale == ACCENTED else _mirror
    words = (match for match in _WORD.finditer(mask_tags(text)) if match["word"])
    changed = splice(text, ((*word.span(), change(word[0])) for word in words))
    # The brackets show where a string is cut short, or glued from several.
    return f"[{changed}]" if locale == ACCENTED else changed


def _lengthen(word: str) -> str:
    """Doubled vowels add about a third, as German or Finnish would."""
    return re.sub("[aeiouy]", r"\g<0>\g<0>", word).translate(_ACCENTS)


def _mirror(word: str) -> str:
    return f"\u200f\u202e{word}\u202c\u200f"
