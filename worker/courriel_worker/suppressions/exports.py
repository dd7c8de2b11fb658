"""Reading a provider's list of suppressed addresses: a CSV file, as it came or as it was saved."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from courriel.errors import CourrielError, MessageError
from courriel.message.addresses import parse_address
from courriel.outbox.labels import check_mailing_list
from courriel_worker.suppressions.bounces import rules_out_a_dead_address
from courriel_worker.suppressions.records import NewSuppression, SuppressionType

MAX_FILE_BYTES = 50 * 2**20

_HEAD_ROWS = 20  # a spreadsheet may have a title and some blank rows above its headings
_HEAD_LENGTH = 100_000
_LABEL_WORDS = 2

# Headings in lower case, letters only, the most telling first.
_ADDRESS_HEADINGS = (
    *("emailaddress", "email", "address", "recipient", "recipientemail", "contactemail"),
    *("adresseemail", "courriel", "adresse", "mail", "to"),
)
_WHY_HEADINGS = (
    *("suppressionreason", "reason", "reasoncode", "type", "bouncetype", "event", "motif"),
    *("status", "code", "error"),
)
_LIST_HEADING = "mailinglist"

_REPLY_CODE = re.compile(r"(?:^|smtp; ?)([45])\d\d\b|(?<![\d.])([45])\.\d+\.\d+(?![\d.])", re.I)
# Providers' words for a reason, in a row or in the file's name. None means: suppress no one.
_WORDS = {
    r"\bsoft|_soft|transient|temporary|blocks": None,
    "complain|spam": SuppressionType.COMPLAINED,
    "unsub|opt.?out|d.sinscri|d.sabonn": SuppressionType.UNSUBSCRIBED,
    "bounce|invalid": SuppressionType.BOUNCED,
    "manual|blocked": SuppressionType.BLOCKED,
}


@dataclass
class SuppressionFile:
    suppressions: list[NewSuppression] = field(default_factory=list)
    passing: int = 0
    """Rows that tell of a soft bounce or of a block on the sender's side."""
    unreadable: dict[int, str] = field(default_factory=dict)
    """What is wrong, by line."""

    @property
    def counts(self) -> Counter[SuppressionType]:
        return Counter(each.reason for each in self.suppressions)


def read_export(data: bytes, path: Path, reason: SuppressionType | None = None) -> SuppressionFile:
    """Unless `reason` is given, each row says why, or else the file's name, or it is a block."""
    if len(data) > MAX_FILE_BYTES:
        raise CourrielError("the file is over 50 MiB", path=path, hint="Split it.")
    # Excel may save names in a legacy encoding. That spoils a row only if it spoils the address.
    text = data.decode("utf-8-sig", "replace")
    if "\0" in text:
        hint = "Save it as CSV UTF-8."
        raise CourrielError("this is a workbook or UTF-16 text, not CSV", path=path, hint=hint)
    try:
        return _read(text, path, reason)
    except csv.Error as error:
        hint = "Look for a quote that is never closed."
        raise CourrielError(f"the file is not CSV: {error}", path=path, hint=hint) from None


def _read(text: str, path: Path, forced: SuppressionType | None) -> SuppressionFile:
    delimiter, heading_line, headings, column = _layout(text, path)
    whys = [headings.index(name) for name in _WHY_HEADINGS if name in headings]
    by_name = _by_words(path.stem, SuppressionType.BLOCKED)
    export = SuppressionFile()
    for line, cells in _rows(text, delimiter, strict=True):
        if line <= heading_line or not any(cells):
            continue
        cells += [""] * (max(len(headings), column + 1) - len(cells))
        row = dict(zip(headings, cells, strict=False))
        # Amazon's format has no headings: the reason follows the address.
        why = [cells[index] for index in whys] if headings else cells[column + 1 : column + 2]
        note = " ".join(filter(None, why))
        reason = forced or _reason(why, by_name)
        # Postmark files an unsubscribe as a manual suppression by the recipient.
        if (
            not forced
            and reason == SuppressionType.BLOCKED
            and row.get("origin", "").lower() == "recipient"
        ):
            reason = SuppressionType.UNSUBSCRIBED
        mailing_list = row.get(_LIST_HEADING, "") if reason == SuppressionType.UNSUBSCRIBED else ""
        try:
            address = parse_address(cells[column].removeprefix("mailto:")).email
            if mailing_list:
                check_mailing_list(mailing_list)
        except MessageError as error:
            export.unreadable[line] = error.message
            continue
        if reason is None:
            export.passing += 1
            continue
        note = note or f"imported from {path.name}"
        export.suppressions.append(NewSuppression(reason, address, None, mailing_list, note))
    return export


def _layout(text: str, path: Path) -> tuple[str, int, list[str], int]:
    """The delimiter, the line of the headings or 0, the headings, and the addresses' column."""
    heads = {each: list(islice(_rows(text[:_HEAD_LENGTH], each), _HEAD_ROWS)) for each in ",;\t"}
    # The right delimiter splits some row into the most cells.
    by_width = sorted(heads, key=lambda d: -max((len(row) for _, row in heads[d]), default=0))
    for delimiter in by_width:
        for line, cells in heads[delimiter]:
            headings = [re.sub("[^a-z]", "", cell.lower()) for cell in cells]
            named = [name for name in _ADDRESS_HEADINGS if name in headings]
            if named and not any("@" in cell for cell in cells):
                return delimiter, line, headings, headings.index(named[0])
    for delimiter in by_width:
        for line, cells in heads[delimiter]:
            columns = [index for index, cell in enumerate(cells) if _is_address(cell)]
            if len(columns) == 1:
                return delimiter, line - 1, [], columns[0]
            if columns:
                hint = 'Name the right one "email" in a first row.'
                raise CourrielError("several columns hold addresses", path=path, hint=hint)
    hint = 'Put the addresses in a column named "email".'
    raise CourrielError("no column of addresses was found", path=path, hint=hint)


def _rows(text: str, delimiter: str, *, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    return ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)


def _is_address(cell: str) -> bool:
    return bool(re.fullmatch(r"[^\s,;@]+@[^\s,;@]+|[^,;@]*<[^\s,;@]+@[^\s,;@]+>", cell))


def _reason(why: list[str], by_name: SuppressionType | None) -> SuppressionType | None:
    """Read a server's reply if the row has one, and else a label. In a reply, "spam" is a block."""
    code = next(filter(None, map(_REPLY_CODE.search, why)), None)
    if not code:
        # In a file of blocks, a sentence is a server's reply too, whatever words it holds.
        labels = why if by_name else [each for each in why if len(each.split()) <= _LABEL_WORDS]
        return _by_words(" ".join(labels), by_name)
    is_hard = "5" in code.groups() and not rules_out_a_dead_address(" ".join(why))
    return SuppressionType.BOUNCED if is_hard and by_name else None


def _by_words(text: str, default: SuppressionType | None) -> SuppressionType | None:
    found = (reason for words, reason in _WORDS.items() if re.search(words, text.lower()))
    return next(found, default)
