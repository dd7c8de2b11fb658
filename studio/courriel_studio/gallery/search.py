"""Finding mails by name or subject."""

from contextlib import suppress

from courriel.errors import TemplateError
from courriel_studio.shell.searching import folded
from courriel_studio.studio import Studio


def matching(studio: Studio, query: str) -> list[str]:
    """The mails that have each word, those with all of them in the name first."""
    words, mails = folded(query).split(), studio.mails()
    if not words:
        return mails
    files = studio.files()
    by_name, by_subject = [], []
    for name in mails:
        text = folded(name)
        if all(word in text for word in words):
            by_name.append(name)
            continue
        with suppress(TemplateError):
            subject = files.read(studio.project.folder(name) / "subject.txt") or b""
            text += " " + folded(subject.decode(errors="replace"))
        if all(word in text for word in words):
            by_subject.append(name)
    phrase = " ".join(words)
    by_name.sort(key=lambda name: (folded(name) != phrase, phrase not in folded(name)))
    return by_name + by_subject
