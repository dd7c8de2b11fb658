"""What `manage.py check` says of courriel's settings."""

from django.core.checks import CheckMessage, Error, Warning

from courriel.django.conf import database_url, outbox_connection
from courriel.errors import CourrielError
from courriel.settings import Settings


def check_settings(**_: object) -> list[CheckMessage]:
    try:
        settings = Settings()
    except CourrielError as error:
        return [Error(f"courriel: {error}", id="courriel.E001")]
    connection = outbox_connection()
    if connection.vendor != "postgresql" or settings.database_url == database_url(connection):
        return []
    from psycopg import ProgrammingError  # Django has loaded the driver by now
    from psycopg.conninfo import conninfo_to_dict

    try:
        name = conninfo_to_dict(settings.database_url or "").get("dbname")
    except ProgrammingError:
        name = None
    if name == connection.settings_dict["NAME"]:
        return []
    message = (
        f"courriel's database_url is not Django's database {connection.settings_dict['NAME']!r}, "
        "so a worker would not find the mail that Django enqueues."
    )
    return [Warning(message, hint="Unset database_url.", id="courriel.W001")]


def check_deployment(**_: object) -> list[CheckMessage]:
    try:
        settings = Settings()
    except CourrielError:  # the other check reports it
        return []
    warnings: list[CheckMessage] = []
    if (connection := outbox_connection()).vendor != "postgresql":
        message = f"courriel's outbox needs PostgreSQL, and {connection.alias!r} is not."
        hint = "Change DATABASES, or name another of them in COURRIEL['database']."
        warnings.append(Warning(message, hint=hint, id="courriel.W002"))
    if settings.environment == "development":
        message = "courriel's environment is development, so no mail reaches a real recipient."
        hint = "Set COURRIEL['environment'] or COURRIEL_ENVIRONMENT to production."
        warnings.append(Warning(message, hint=hint, id="courriel.W003"))
    return warnings
