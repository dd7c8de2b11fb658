"""A diff as text for a terminal, as Markdown for a pull request, and as JSON."""

import json
import re
from collections.abc import Callable, Iterator, Sequence

import click

from courriel.changes.diff import Diff
from courriel.changes.edits import ELEMENTS, IMAGE, MARKUP, Edit
from courriel.changes.grouping import Change
from courriel.changes.side import Variant
from courriel.english import counted

MAX_MARKDOWN_BYTES = 60_000
"""A comment on GitHub holds 65,536 characters, and a job may add a few of its own."""

_MAX_EDITS, _MAX_MAILS, _MAX_NAMES, _MAX_CHARACTERS = 20, 50, 3, 300
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_LOOKS = {ELEMENTS: "elements", IMAGE: "image", MARKUP: "the markup differs"}


def as_json(diff: Diff) -> str:
    rows = []
    for each in diff.differences:
        row = {**each.variant._asdict(), "change": each.change, "parts": each.parts}
        errors = {"error": each.error, "error_before": each.error_before}
        rows.append(row | {key: str(error) for key, error in errors.items() if error})
    return json.dumps(rows, indent=2)


def as_text(diff: Diff) -> str:
    lines = []
    for change in diff.changes:
        lines.append(click.style(_title(change, _line), bold=True))
        lines += (f"  {line}" for line in _details(change, _line, _struck_in_text))
        if mails := _mails(change, _line):
            lines.append(click.style(f"  in {mails}", dim=True))
        lines.append("")
    return "\n".join([*lines, _total(diff, _line)])


def as_markdown(diff: Diff) -> str:
    """Users' text goes in code spans, where it cannot become a link, a mention or markup."""
    text = f"### Mail changes\n\n{_total(diff, _code)}\n"
    for shown, change in enumerate(diff.changes):
        details = "".join(f"- {line}\n" for line in _details(change, _code, _struck_in_markdown))
        section = f"\n#### {_title(change, _code)}\n" + (f"\n{details}" if details else "")
        if mails := _mails(change, _code):
            count = counted(len(change.mails), "mail")
            section += f"\n<details><summary>{count}</summary>\n\n{mails}\n\n</details>\n"
        if len((text + section).encode(errors="replace")) > MAX_MARKDOWN_BYTES - 100:
            rest = counted(len(diff.changes) - shown, "more change")
            return f"{text}\nAnd {rest}: run `courriel diff` to see all."
        text += section
    return text.rstrip()


FORMATS = {"text": as_text, "json": as_json, "markdown": as_markdown}

_Quote = Callable[[str], str]


def _total(diff: Diff, quote: _Quote) -> str:
    revision = diff.comparison.revision
    if not revision.commit:
        return f"There is no commit yet, so all is new: {counted(diff.mail_count, 'mail')}."
    base = quote(revision.name)
    if not revision.commit.startswith(revision.name):
        base += f" ({revision.commit[:7]})"
    if not diff.changes:
        return f"No mail differs from {base}."
    changes, mails = counted(len(diff.changes), "change"), counted(diff.mail_count, "mail")
    return f"{changes} to {mails} since {base}."


def _title(change: Change, quote: _Quote) -> str:
    if change.kind == "renamed":
        return f"Renamed {quote(change.names[0])} to {quote(change.names[1])}"
    names = _listed(change.names, _MAX_NAMES if change.about == "files" else _MAX_MAILS, quote)
    if change.about != "files":
        noun = change.about.removesuffix("s") if len(change.names) == 1 else change.about
        return f"{change.kind.capitalize()} {noun} {names}"
    verb = {"edited": "Edited", "broken": "Broken by", "mended": "Mended"}[change.kind]
    return f"{verb} {names or 'output'}: {counted(len(change.mails), 'mail')}"


def _details(change: Change, quote: _Quote, struck: Callable[[Edit], str]) -> Iterator[str]:
    first = change.differences[0]
    if change.kind == "broken" and first.error:
        yield f"does not render: {quote(first.error.message)}"
    elif change.kind == "mended" and first.error_before:
        yield f"did not render before: {quote(first.error_before.message)}"
    for edit, variants in change.edits[:_MAX_EDITS]:
        label = edit.part + _scope(change, variants, quote)
        name = _LOOKS.get(edit.name) or quote(edit.name)
        words = f"{quote(edit.added)} was edited" if edit.is_redrawn else struck(edit)
        yield f"{label}: " + " ".join(filter(None, [name, words]))
    if len(change.edits) > _MAX_EDITS:
        yield f"and {counted(len(change.edits) - _MAX_EDITS, 'more edit')}"


def _scope(change: Change, variants: Sequence[Variant], quote: _Quote) -> str:
    mails, locales = change.scope(variants)
    words = []
    if mails:
        words.append(quote(mails[0]) if len(mails) == 1 else f"{len(mails)} mails")
    if locales:
        words.append(_listed(locales, _MAX_NAMES, quote))
    return f" ({'; '.join(words)})" if words else ""


def _mails(change: Change, quote: _Quote) -> str:
    return _listed(change.mails, _MAX_MAILS, quote) if change.about in ("files", "locales") else ""


def _struck_in_text(edit: Edit) -> str:
    removed = edit.removed and click.style(f"[-{_line(edit.removed)}-]", fg="red")
    added = edit.added and click.style(f"{{+{_line(edit.added)}+}}", fg="green")
    return _line(edit.before) + removed + added + _line(edit.after)


def _struck_in_markdown(edit: Edit) -> str:
    removed = edit.removed and f"<del>{_code(edit.removed)}</del>"
    added = edit.added and f"<ins>{_code(edit.added)}</ins>"
    middle = f"{removed} → {added}" if removed and added else removed or (added and f"+ {added}")
    return " ".join(filter(None, [_code(edit.before.strip()), middle, _code(edit.after.strip())]))


def _line(text: str) -> str:
    """Short, on one line, and with nothing that a terminal would obey."""
    text = _CONTROLS.sub(" ", text.replace("\n", " ¶ ")).encode(errors="replace").decode()
    return text if len(text) <= _MAX_CHARACTERS else f"{text[:_MAX_CHARACTERS]}…"


def _code(text: str) -> str:
    line = _line(text)
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    gap = " " if "`" in line else ""
    return line and f"{fence}{gap}{line}{gap}{fence}"


def _listed(names: Sequence[str], most: int, quote: _Quote) -> str:
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(map(quote, names[:most])) + rest
