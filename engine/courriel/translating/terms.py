"""Finding the glossary's terms in a source, and telling when a translation departs from one.

With no dictionary, a word is recognised by its first letters. In doubt, a translation passes.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from courriel.english import English
from courriel.i18n.locales import language_of
from courriel.i18n.source import Source
from courriel.translating.faults import Fault
from courriel.translating.glossary import Glossary, Term
from courriel.translating.words import WORD, plain, prose

GLOSSARY_TERM = "glossary-term"

_PLURAL_ENDINGS = (("", ""), ("s", ""), ("es", ""), ("x", ""), ("ies", "y"))
_JOINER = re.compile(r"[\s\-‑'’&/]*|\.")
_ASIDE = re.compile(r"\([^()]*\)")
# An Arabic plural keeps the consonants of its singular, and changes these.
_LONG_VOWELS = re.compile("[اوي]")
_STEM_SHARE, _MIN_STEM = 0.6, 3
# What a word loses or moves at its other end: an article, a verb's particle, a Japanese ending.
_DETACHABLE = {
    "ar": re.compile("^ال(?=...)|ة$"),
    "de": re.compile("^(?:ab|an|auf|aus|ein|her(?:unter)?|hinzu|hoch|mit|zu(?:ruck)?)(?=...+en$)"),
    "he": re.compile("^ה(?=...)|[ךםןףץה]$"),
    "ja": re.compile("(?<=[^\u3040-\u309f])[\u3040-\u309f]+$"),
    "nl": re.compile("^(?:aan|af|in|op|terug|toe|uit)(?=...+en$)"),
}


class Occurrence(NamedTuple):
    term: Term
    start: int
    end: int


def find_terms(glossary: Glossary, text: str) -> list[Occurrence]:
    """Where two terms overlap, the longer wins: "in order to" does not count as "order"."""
    if not glossary.terms:
        return []
    index, text = _index(glossary), prose(text)
    words = list(WORD.finditer(text))
    found: list[Occurrence] = []
    for at, word in enumerate(words):
        if found and word.start() < found[-1].end:
            continue
        candidates = (each for form in _singulars(word[0]) for each in index.get(form, ()))
        for spelling, term in sorted(
            candidates, key=lambda each: (-len(each[0]), -each[1].is_name)
        ):
            run = words[at : at + len(spelling)]
            if _spells(run, spelling, is_name=term.is_name):
                found.append(Occurrence(term, word.start(), run[-1].end()))
                break
    return found


def terms_in(glossary: Glossary, source: Source) -> list[Term]:
    found = (each.term for text in source.texts for each in find_terms(glossary, text))
    return list({term.key: term for term in found}.values())


def glossary_faults(
    glossary: Glossary, source: Source, forms: Sequence[str], locale: str
) -> Iterator[Fault]:
    """One form that follows the glossary is enough, since another may be irregular."""
    for term in terms_in(glossary, source) if any(forms) else ():
        choices, text = term.choices(locale), plain(prose("\n".join(forms)))
        if not choices or any(_uses(text, choice, locale) for choice in choices):
            continue
        if term.is_name:
            message = English(
                "%(what)s is a name that the glossary never translates.", what=term.text
            )
            yield Fault(GLOSSARY_TERM, "warning", message)
        else:
            pair = f"{term.text} → {' | '.join(choices)}"
            message = English("This departs from the glossary: %(what)s.", what=pair)
            yield Fault(GLOSSARY_TERM, "warning", message)


@lru_cache(maxsize=4)
def _index(glossary: Glossary) -> dict[str, list[tuple[list[str], Term]]]:
    """Each term and its words, by the first of them."""
    index: dict[str, list[tuple[list[str], Term]]] = {}
    for term in glossary.terms.values():
        words = WORD.findall(term.text)
        index.setdefault(words[0].casefold(), []).append((words, term))
    return index


def _singulars(word: str) -> list[str]:
    word = word.casefold()
    return [word.removesuffix(end) + stem for end, stem in _PLURAL_ENDINGS if word.endswith(end)]


def _spells(run: list[re.Match[str]], spelling: list[str], *, is_name: bool) -> bool:
    if len(run) < len(spelling):
        return False
    gaps = (word.string[word.end() : after.start()] for word, after in pairwise(run))
    if not all(map(_JOINER.fullmatch, gaps)):
        return False
    pairs = zip(run, spelling, strict=True)
    if is_name:  # "Slack" is a name, and "slack" is not
        return all(word[0] in (own, own.upper()) for word, own in pairs)
    return all(own.casefold() in _singulars(word[0]) for word, own in pairs)


def _uses(text: str, choice: str, locale: str) -> bool:
    """Whether each of its words is there, be it inflected, reordered or part of a compound."""
    words = re.split(r"[\s\-‑'’]+", _ASIDE.sub("", plain(choice)).strip())
    # Articles and prepositions change with the sentence.
    telling = [word for word in words if len(word) > _MIN_STEM] or words
    if detachable := _DETACHABLE.get(language_of(locale)):
        telling = [detachable.sub("", word) for word in telling]
    if language_of(locale) == "ar":
        text, *telling = (_LONG_VOWELS.sub("", each) for each in (text, *telling))
    stems = (word[: max(_MIN_STEM, int(len(word) * _STEM_SHARE))] for word in telling)
    return all(stem in text for stem in stems)
