"""courriel's settings, from Django's."""

from collections.abc import Collection, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from django.conf import global_settings, settings
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from courriel.errors import SettingsError, did_you_mean
from courriel.settings import Settings, values
from courriel.settings.sources import Gatherer, gather, root_for, wrong_setting

DJANGO_SETTINGS = ("BASE_DIR", "COURRIEL", "DATABASES", "DEFAULT_FROM_EMAIL", "TIME_ZONE")
"""The settings of Django that courriel's are made from."""

# In a database's OPTIONS, these are for Django or psycopg. The others are PostgreSQL's own.
_NOT_FOR_LIBPQ = {
    "assume_role",
    "context",
    "cursor_factory",
    "isolation_level",
    "pool",
    "prepare_threshold",
    "row_factory",
    "server_side_binding",
}


def _gather(keywords: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    """`COURRIEL` outranks the environment and the files, which outrank Django's other settings."""
    given = {name: value for name, value in _stated().items() if name != "database"}
    given |= keywords
    if not given.get("root") and (base := getattr(settings, "BASE_DIR", None)):
        given["root"] = root_for(Path(base))
    gathered = _implied() | gather(given, known)
    if handlers := gathered.get("handlers"):
        modules = ("courriel.django.jobs", *_modules(handlers))
        gathered["handlers"] = tuple(dict.fromkeys(modules))
    return gathered


def _where_to_set(name: str) -> str:
    return f'Set COURRIEL["{name}"] in settings.py, or COURRIEL_{name.upper()} in the environment.'


GATHERER = Gatherer(_gather, _where_to_set)


def outbox_connection() -> BaseDatabaseWrapper:
    """This thread's connection to the database that holds the outbox."""
    alias = _stated().get("database", DEFAULT_DB_ALIAS)
    if alias not in connections:
        raise SettingsError(
            f"COURRIEL['database'] is {alias!r}, which is not in DATABASES",
            hint=did_you_mean(str(alias), connections) or "Give one of its keys.",
        )
    return connections[alias]


def database_url(connection: BaseDatabaseWrapper) -> str:
    """The same database, for a connection that is not Django's. In tests, the test database."""
    database = connection.settings_dict
    options = {
        key: value for key, value in database["OPTIONS"].items() if key not in _NOT_FOR_LIBPQ
    }
    options |= {key.lower(): database[key] for key in ("HOST", "PORT", "USER") if database[key]}
    if role := database["OPTIONS"].get("assume_role"):
        escaped = role.replace("\\", "\\\\").replace(" ", "\\ ")
        options["options"] = f"{options.get('options', '')} -c role={escaped}".strip()
    password = quote(str(database["PASSWORD"] or ""), safe="")
    name = quote(str(database["NAME"] or ""), safe="")
    stated = {key: value for key, value in options.items() if value is not None}
    query = urlencode(stated, quote_via=quote)
    return f"postgresql://{password and f':{password}@'}/{name}{query and '?'}{query}"


def hide_secrets() -> None:
    """Django's error reports print every setting, and would not know that our URLs are secret."""
    stated = getattr(settings, "COURRIEL", None)
    secrets = {each.name for each in fields(Settings) if not each.repr}
    if isinstance(stated, dict):
        for name, value in stated.items():
            if str(name).lower() in secrets:
                stated[name] = _hidden(value)


class _Secret(str):
    def __repr__(self) -> str:
        return repr("*" * 20)

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        # The job process unpickles its settings before it can import Django, and so this class.
        return str, (str(self),)


def _hidden(value: object) -> object:
    if isinstance(value, dict):
        return {key: _hidden(each) for key, each in value.items()}
    return _Secret(value) if isinstance(value, str) else value


def _stated() -> dict[str, Any]:
    stated = getattr(settings, "COURRIEL", {})
    if not isinstance(stated, Mapping):
        raise SettingsError("COURRIEL is not a dict", hint='Write COURRIEL = {"name": value}.')
    return {str(name).lower(): value for name, value in stated.items()}


def _implied() -> dict[str, Any]:
    implied = {"timezone": settings.TIME_ZONE}
    if settings.DEFAULT_FROM_EMAIL != global_settings.DEFAULT_FROM_EMAIL:
        implied["sender"] = settings.DEFAULT_FROM_EMAIL
    if (connection := outbox_connection()).vendor == "postgresql":
        implied["database_url"] = database_url(connection)
    return implied


def _modules(handlers: object) -> tuple[str, ...]:
    try:
        return values.several(values.text)(handlers)
    except ValueError as error:
        raise wrong_setting("handlers", error) from None
