"""`courriel migrate`"""

import click
import psycopg

from courriel.outbox import schema
from courriel.outbox.database import connect
from courriel.settings import Settings


@click.command()
@click.option(
    "--sql", is_flag=True, help="Print the SQL, for a tool like Alembic, and run nothing."
)
def migrate(sql: bool) -> None:
    """Create or update the outbox's tables, in the schema `courriel`.

    Safe to run at every deploy, also from several hosts at once.
    """
    if sql:
        click.echo(schema.migration_sql(), nl=False)
        return

    with connect(Settings().require("database_url")) as conn:
        try:
            applied = schema.migrate(conn)
        except psycopg.Error as error:
            hint = error.diag.message_hint or (
                "The user in database_url must be able to create a schema in PostgreSQL 14+, "
                "and must own courriel's tables if they exist."
            )
            raise click.ClickException(
                f"nothing was changed: {error.diag.message_primary or error}. {hint}"
            ) from None
    done = "Migrated the schema to" if applied else "The schema is already at"
    click.echo(f"{done} version {schema.LATEST_VERSION}.")
