"""PostgreSQL's errors as courriel's, whichever driver or framework raised them."""

from collections.abc import Iterator
from contextlib import contextmanager

from courriel.errors import CourrielError

_NO_SCHEMA = "3F000"
_NO_FUNCTION = "42883"
_NO_PRIVILEGE = "42501"


class DatabaseUnreachableError(CourrielError, ConnectionError):
    """PostgreSQL does not answer, or refuses the login."""


@contextmanager
def explaining_errors(role: str | None = None) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise_if_explained(error, role)
        raise


def raise_if_explained(error: Exception, role: str | None = None) -> None:
    """Raise our own error if this one means that the schema is missing, old or forbidden."""
    if isinstance(error, CourrielError):
        return
    # SQLAlchemy and Django raise their own errors from the driver's.
    for layer in (error, error.__cause__):
        code = getattr(layer, "sqlstate", None) or getattr(layer, "pgcode", None)
        if code in (_NO_SCHEMA, _NO_FUNCTION):
            raise schema_error(exists=code == _NO_FUNCTION) from layer
        if code == _NO_PRIVILEGE:
            hint = "Run `courriel doctor` as this role: it prints the GRANTs."
            raise CourrielError(
                "this role may not use courriel's schema",
                hint=how_to_grant(role) if role else hint,
            ) from layer


def schema_error(*, exists: bool) -> CourrielError:
    problem = "is out of date" if exists else "does not exist in this database"
    return CourrielError(f"courriel's schema {problem}", hint="Run `courriel migrate`.")


def how_to_grant(role: str) -> str:
    name = '"' + role.replace('"', '""') + '"'
    return (
        f"As the role that ran `courriel migrate`, run: GRANT USAGE ON SCHEMA courriel TO {name}; "
        f"GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA courriel TO {name};"
    )


def first_line(error: Exception) -> str:
    """The lines after it can quote a row, and so an address or a body."""
    return str(error).partition("\n")[0]
