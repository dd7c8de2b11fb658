"""Addresses as apps write them: `zoe@example.com` or `Zoé Martin <zoe@example.com>`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from email.errors import HeaderParseError, InvalidHeaderDefect
from email.header import decode_header, make_header
from email.utils import quote
from functools import lru_cache
from itertools import groupby, islice
from typing import Any

from courriel.english import English
from courriel.errors import MessageError
from courriel.message.headers import MAX_HEAD_BYTES, encoded_word, is_text, one_line

MAX_RECIPIENTS = 500
MAX_NAME_BYTES = 600

Addresses = str | Iterable[str] | None

_THE_ADDRESS = English("the address")
_NAMED = re.compile(r"(.*)<([^<>]*)>")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')
_ATOM = re.compile(r"(?!.*=\?)[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+")
_ENCODED = re.compile(r"(?:=\?utf-8\?[bq]\?[^?\s]*\?= ?)+", re.IGNORECASE)
# The standard library's parser takes quadratic time in the number of these characters.
_SEPARATOR = re.compile(r'[\s.,;:()<>@"\[\]\\]')
_MAX_SEPARATORS = 12 * MAX_RECIPIENTS
# The usual header, which needs no parser: `zoe@example.com` or `Zoe Martin <zoe@example.com>`.
_ONE_ADDRESS = re.compile(r"[\w.+-]++@[\w.-]++|[\w ]*+<[\w.+-]++@[\w.-]++>")
# An address made of these two is within every limit of length, and is already normalised.
_PLAIN_LOCAL_PART = re.compile(r"(?=.{1,64}\Z)[a-z0-9_+-]+(?:\.[a-z0-9_+-]+)*")
_PLAIN_DOMAIN = re.compile(r"(?!.*--)[a-z0-9.-]{1,100}")
_ADDRESS_THEN_MORE = re.compile(r"\S@[^\s@,;>]+(?:>|\s*[,;])")


@dataclass(frozen=True)
class Address:
    email: str
    """As the envelope has it: the domain is in lower case, and in IDNA."""
    name: str = ""

    @property
    def domain(self) -> str:
        return self.email.rpartition("@")[2]

    def encoded(self) -> str:
        """The form that a header holds."""
        return f"{_phrase(self.name)} <{self.email}>" if self.name else self.email


def parse_address(text: object, what: str = _THE_ADDRESS, *, production: bool = False) -> Address:
    """One address. Its name needs no quotes, since apps write `f"{name} <{email}>"`.

    Reserved domains, such as `shop.test` and `localhost`, pass outside production.
    """
    line = one_line(text, what, limit=2000).strip()
    named = _NAMED.fullmatch(line)
    name, email = (named[1].strip(), named[2].strip()) if named else ("", line)
    if not _QUOTED.fullmatch(name) and _ADDRESS_THEN_MORE.search(name or email):
        raise MessageError(
            English(
                "%(what)s %(line)s reads as several addresses", what=what, line=f"{line!r:.200}"
            ),
            hint=English(
                "Pass a list with one address in each item, or put the name in double quotes."
            ),
        )
    try:
        address = _normalise(email, production)
    except ValueError as error:
        raise MessageError(
            English(
                "%(what)s %(line)s is not valid: %(reason)s",
                what=what,
                line=f"{line!r:.200}",
                reason=error,
            ),
            hint=English("Write it as zoe@example.com or Zoé Martin <zoe@example.com>."),
        ) from None
    return Address(address, _name(name, what))


@lru_cache(maxsize=64)
def _address_in(field: str) -> English:
    """How an error names the field. It is cached, since every mail needs it ready."""
    return English("the %(field)s address", field=field)


def parse_addresses(value: Addresses, argument: str, *, production: bool = False) -> list[Address]:
    """What was passed as `to`, `cc` and so on: nothing, one address or several."""
    if not value:
        return []
    is_one = is_text(value) or isinstance(value, bytes) or not isinstance(value, Iterable)
    items = [value] if is_one else value
    texts = list(islice(items, MAX_RECIPIENTS + 1))
    check_count(len(texts), argument)
    what = _address_in(argument)
    return [parse_address(text, what, production=production) for text in texts]


@dataclass(frozen=True)
class AddressHeader:
    addresses: list[Address]
    encoded: str
    """The header's value as courriel would write it, groups included."""
    is_well_formed: bool = True


def read_address_header(value: str, name: str, *, production: bool = False) -> AddressHeader:
    """A header that another library wrote, with any number of addresses and groups."""
    what = _address_in(name)
    value = one_line(value, f"the header {name}", MAX_HEAD_BYTES)
    if len(_SEPARATOR.findall(value)) > _MAX_SEPARATORS:
        raise MessageError(
            English("the header %(name)s is too long", name=name),
            hint=English("Send one mail to each person."),
        )
    if _ONE_ADDRESS.fullmatch(value):
        address = parse_address(value, what, production=production)
        return AddressHeader([address], address.encoded())
    groups = _groups(value)
    if groups is None:
        # It may still be one address. Apps write `Martin, Zoé <zoe@example.com>`, and Python's
        # compat32 policy may then encode all of that.
        whole = _name(value, what) if _ENCODED.fullmatch(value) else value
        address = parse_address(whole, what, production=production)
        return AddressHeader([address], address.encoded(), is_well_formed=False)
    addresses, written = [], []
    for group in groups:
        members = [
            parse_address(each, what, production=production) for each in map(str, group.addresses)
        ]
        addresses += members
        listed = ", ".join(member.encoded() for member in members)
        label = group.display_name and _phrase(one_line(group.display_name, what))
        written.append(f"{label} : {listed};" if label else listed)
    return AddressHeader(addresses, ", ".join(filter(None, written)))


def _groups(value: str) -> Any:
    """None if the header breaks RFC 5322. A lone address comes as a group with no name."""
    from email.headerregistry import HeaderRegistry  # It takes 10 ms to load.

    try:
        header: Any = HeaderRegistry()("To", value)
    except Exception:  # On broken input, the parser raises IndexError, AttributeError and more.
        return None
    is_broken = any(isinstance(defect, InvalidHeaderDefect) for defect in header.defects)
    return None if is_broken else header.groups


def check_count(count: int, where: str) -> None:
    if count > MAX_RECIPIENTS:
        raise MessageError(
            English("%(where)s has over %(limit)s addresses", where=where, limit=MAX_RECIPIENTS),
            hint=English("Send one mail to each person."),
        )


def _normalise(email: str, production: bool) -> str:
    """Checking the domain takes most of the time, so its result is cached where that is safe."""
    local_part, _, domain = email.partition("@")
    if _PLAIN_LOCAL_PART.fullmatch(local_part) and _PLAIN_DOMAIN.fullmatch(domain):
        return local_part + _at_domain(domain, production)
    return _validated(email, production)


@lru_cache(maxsize=1024)
def _at_domain(domain: str, production: bool) -> str:
    return _validated(f"a@{domain}", production).removeprefix("a")


def _validated(email: str, production: bool) -> str:
    """Raises ValueError, which says what is wrong."""
    # This import takes 25 ms, and a process may only render or enqueue jobs.
    from email_validator import SPECIAL_USE_DOMAIN_NAMES, validate_email

    # email-validator can allow `.test` but no other reserved name, so we add `.test` to those.
    reserved = re.split("[@.]", email)[-1].lower() in SPECIAL_USE_DOMAIN_NAMES
    suffix = ".test" if reserved else ""
    valid = validate_email(
        email + suffix,
        allow_quoted_local=True,
        check_deliverability=False,
        test_environment=not production,
    )
    if "=?" in valid.local_part:
        raise ValueError(English("Some mail software decodes '=?' into another address."))
    return f"{valid.local_part}@{valid.ascii_domain.removesuffix(suffix)}"


def _name(text: str, what: str) -> str:
    if quoted := _QUOTED.fullmatch(text):
        text = re.sub(r"\\(.)", r"\1", quoted[1])
    elif _ENCODED.fullmatch(text):  # email.utils.formataddr encodes a name that has an accent.
        try:
            decoded = str(make_header(decode_header(text)))
        except (HeaderParseError, UnicodeError):
            decoded = text
        text = one_line(decoded, what)
    if len(text.encode()) > MAX_NAME_BYTES:
        raise MessageError(
            English(
                "the name in %(what)s is over %(limit)s bytes long", what=what, limit=MAX_NAME_BYTES
            ),
            hint=English("Shorten it."),
        )
    return re.sub(r"[ \t]+", " ", text).strip()


def _phrase(name: str) -> str:
    words = name.split(" ")
    if all(map(_ATOM.fullmatch, words)):
        return name
    if name.isascii() and "=?" not in name and len(quote(name)) <= MAX_NAME_BYTES:
        return f'"{quote(name)}"'
    # Parsers disagree on the space between two encoded words of a name. So, as formataddr does, we
    # encode a run of words as one, however long it is.
    runs = groupby(words, key=lambda word: bool(_ATOM.fullmatch(word)))
    return " ".join(
        " ".join(run) if plain else encoded_word(" ".join(run).encode()) for plain, run in runs
    )
