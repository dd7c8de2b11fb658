"""The order in which a recipient meets a mail's strings."""

from collections.abc import Sequence
from typing import Literal

from courriel.html import visible_text
from courriel.mail import Mail
from courriel_studio.workbench.rehearsal import Piece
from courriel_studio.workbench.rows import StringRow

Section = Literal["subject", "preheader", "html", "text", "unseen"]

_SECTIONS: tuple[Section, ...] = ("subject", "preheader", "html", "text", "unseen")


def in_reading_order(
    rows: Sequence[StringRow], mail: Mail, pieces: Sequence[Piece]
) -> dict[Section, list[StringRow]]:
    preheader = _squeeze(mail.preheader)
    unread: dict[Section, str] = {
        "subject": _squeeze(mail.subject),
        "preheader": preheader,
        "html": _squeeze(visible_text(mail.html)).removeprefix(preheader),
    }
    places: dict[str, tuple[int, int]] = {}
    # The longest first, and struck out once found: "Total" is also a part of "Subtotal".
    for turn, piece in sorted(enumerate(pieces), key=lambda pair: -len(pair[1].text)):
        text = _squeeze(piece.text)
        candidates: tuple[Section, ...] = ("preheader", "html") if piece.in_html else ("subject",)
        section = next((name for name in candidates if text and text in unread[name]), None)
        if section:
            place = _SECTIONS.index(section), unread[section].index(text)
            unread[section] = unread[section].replace(text, "\0" * len(text), 1)
        else:  # an image's description, or the text part
            place = _SECTIONS.index("html" if piece.in_html else "text"), len(mail.html) + turn
        places[piece.id] = min(place, places.get(piece.id, place))

    sections: dict[Section, list[StringRow]] = {}
    unseen = _SECTIONS.index("unseen"), 0
    for row in sorted(rows, key=lambda row: places.get(row.id, unseen)):
        sections.setdefault(_SECTIONS[places.get(row.id, unseen)[0]], []).append(row)
    return sections


def _squeeze(text: str) -> str:
    return "".join(text.lower().split())
