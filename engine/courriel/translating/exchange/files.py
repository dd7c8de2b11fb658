"""The file that goes out and comes back: its format, and the package that may hold it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from courriel.english import English
from courriel.errors import CourrielError, did_you_mean
from courriel.translating.exchange import po
from courriel.translating.exchange.archives import pack, unpack
from courriel.translating.exchange.limits import (
    MAX_FILE_BYTES,
    MAX_PACKAGE_BYTES,
    ExchangeError,
    require_count,
    require_size,
)
from courriel.translating.exchange.segments import Returned
from courriel.translating.glossary import Glossary, glossary_or_empty
from courriel.translating.review import TranslationState
from courriel.translating.rows import StringRow
from courriel.translating.sheet import Sheet
from courriel.translating.terms import terms_in

FORMATS = (".xlf", ".xlsx", ".po")
PACKAGE = ".zip"

_XLIFF_SUFFIXES = (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff")
_SUFFIXES = (*_XLIFF_SUFFIXES, ".xlsx", ".po")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def rows_to_export(sheet: Sheet, mails: Sequence[str] = (), *, todo: bool) -> list[StringRow]:
    """Of these mails, or of the whole catalog. `todo` leaves out what is translated."""
    known = sheet.strings.require_all().sources
    for mail in mails:
        if mail not in known:
            raise CourrielError(
                English("there is no mail %(mail)r", mail=mail[:80]), hint=did_you_mean(mail, known)
            )
    rows = (row for mail in mails for row in sheet.rows_of(mail)) if mails else sheet.rows()
    # A catalog may spell one string twice, with % and with %%. Mails use the first.
    unique: dict[str, StringRow] = {}
    for row in rows:
        unique.setdefault(row.id, row)
    return [r for r in unique.values() if not todo or r.state is not TranslationState.TRANSLATED]


def write_strings(
    sheet: Sheet, rows: Sequence[StringRow], name: str, previews: Path | None = None
) -> bytes:
    """In the format that the name ends with. `fr.zip` holds XLIFF, and `fr.xlsx.zip` a sheet."""
    path = PurePosixPath(name)
    if path.suffix.lower() == PACKAGE:
        inner = path.stem if path.stem.lower().endswith(_SUFFIXES) else f"{path.stem}.xlf"
        data = pack({inner: write_strings(sheet, rows, inner), **_preview_files(previews)})
        require_size(len(data), MAX_PACKAGE_BYTES)
        return data
    require_count(sum(row.size for row in rows))
    glossary, _ = glossary_or_empty(sheet.settings, sheet.files)
    if glossary.terms:
        rows = [replace(row, notes=(*row.notes, *_term_notes(glossary, row))) for row in rows]
    # The libraries of a format are imported only for it: openpyxl takes a tenth of a second.
    if _suffix(name) == ".po":
        data = po.write(sheet, rows)
    elif _suffix(name) == ".xlsx":
        from courriel.translating.exchange import spreadsheet

        data = spreadsheet.write(sheet, rows)
    else:
        from courriel.translating.exchange import xliff

        data = xliff.write(sheet, rows)
    require_size(len(data), MAX_FILE_BYTES)  # else it could not come back
    return data


def _term_notes(glossary: Glossary, row: StringRow) -> Iterator[str]:
    """An outside translator has no studio, so the glossary's advice travels with each string."""
    for term in terms_in(glossary, row.source):
        advice = " | ".join(term.choices(row.catalog.locale))
        if advice or term.note:
            wording = f"{term.text} → {advice}" if advice else term.text
            remarks = ["never translated" if term.is_name else "", term.note]
            yield " · ".join(filter(None, [f"Glossary: {wording}", *remarks]))


def read_strings(data: bytes, path: Path) -> Returned:
    """`path` gives the format, and names the file in errors. It is not opened."""
    try:
        name = path.name
        if path.suffix.lower() == PACKAGE:
            require_size(len(data), MAX_PACKAGE_BYTES)
            name, data = _only_file(unpack(data, _is_translation))
        returned = _read(data, path.with_name(name) if name else path)
        require_count(len(returned.segments))
    except ExchangeError as error:
        error.path = path
        raise
    return returned


def open_strings(path: Path) -> Returned:
    limit = MAX_PACKAGE_BYTES if path.suffix.lower() == PACKAGE else MAX_FILE_BYTES
    with path.open("rb") as file:
        return read_strings(file.read(limit + 1), path)


def _read(data: bytes, path: Path) -> Returned:
    suffix = _suffix(path.name)
    require_size(len(data), MAX_FILE_BYTES)
    if not data.strip():
        raise ExchangeError(English("The file is empty."))
    if data.startswith(_OLD_OFFICE):
        raise ExchangeError(
            English("The file is an old .xls, or has a password. Save it as a plain .xlsx.")
        )
    if suffix == ".po":
        return po.read(data, path)
    if suffix == ".xlsx":
        from courriel.translating.exchange import spreadsheet

        return spreadsheet.read(data)
    from courriel.translating.exchange import xliff

    return xliff.read(data)


def _suffix(name: str) -> str:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix not in _SUFFIXES:
        raise ExchangeError(
            English("The file must be .xlf, .xlsx or .po, or a .zip that holds one of them.")
        )
    return suffix


def _is_translation(name: str) -> bool:
    """macOS puts a `._` twin beside each file of a zip, and Excel a `~$` beside an open one."""
    is_debris = PurePosixPath(name).name.startswith((".", "~$"))
    return name.lower().endswith(_SUFFIXES) and not is_debris


def _only_file(members: dict[str, bytes]) -> tuple[str, bytes]:
    if not members:
        raise ExchangeError(English("The zip holds no .xlf, .xlsx or .po file."))
    if len(members) > 1:
        raise ExchangeError(
            English(
                "The zip holds several files: %(names)s. Unzip it, and import each in turn.",
                names=", ".join(map(repr, sorted(members)))[:200],
            )
        )
    [(name, data)] = members.items()
    return PurePosixPath(name).name, data


def _preview_files(folder: Path | None) -> dict[str, bytes]:
    """Only what `courriel export` writes, since the folder may hold other things too."""
    if folder is None:
        return {}
    if not (folder / "index.html").is_file() or not (folder / "mails").is_dir():
        hint = English("Write them there with `courriel export`.")
        raise CourrielError(English("the folder has no previews"), path=folder, hint=hint)
    paths = [folder / "index.html", *folder.glob("mails/**/*"), *folder.glob("static/**/*")]
    return {
        f"previews/{path.relative_to(folder).as_posix()}": path.read_bytes()
        for path in sorted(paths)
        if path.is_file()
    }
