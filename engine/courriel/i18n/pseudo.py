"""Two made-up locales that show a designer what translation will do to a mail."""

import re

from courriel.i18n.markup import ENTITY, TAG
from courriel.i18n.placeholders import PLACEHOLDER

ACCENTED = "en_XA"
RIGHT_TO_LEFT = "ar_XB"
PSEUDO_LOCALES = (ACCENTED, RIGHT_TO_LEFT)

_WORD = re.compile(
    rf"{TAG.pattern}|{ENTITY.pattern.replace('#', '[#]')}|{PLACEHOLDER.pattern}"
    r"|https?://\S+|(?P<word>[^\W\d_]+)",
    TAG.flags,
)
_ACCENTS = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "áƀçðéƒĝĥîĵķļɱñöþǫŕšţûṽŵẋýžÅƁÇÐÉƑĜĤÎĴĶĻṀÑÖÞǪŔŠŢÛṼŴẊÝŽ",
)


def pseudo_translate(text: str, locale: str) -> str:
    """Change the words, and leave tags, placeholders and links as they are."""
    change = _lengthen if locale == ACCENTED else _mirror
    changed = _WORD.sub(lambda match: change(match["word"]) if match["word"] else match[0], text)
    # The brackets show where a string is cut short, or glued from several.
    return f"[{changed}]" if locale == ACCENTED else changed


def _lengthen(word: str) -> str:
    """Doubled vowels add about a third, as German or Finnish would."""
    return re.sub("[aeiouy]", r"\g<0>\g<0>", word).translate(_ACCENTS)


def _mirror(word: str) -> str:
    return f"\u200f\u202e{word}\u202c\u200f"
