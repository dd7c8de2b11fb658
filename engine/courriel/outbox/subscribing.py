"""Asking why an address is suppressed, and lifting that when its owner subscribes again."""

from typing import Any, Literal

from courriel.message.addresses import parse_address
from courriel.outbox.connections import afetch_row, fetch_row
from courriel.outbox.labels import check_mailing_list

SuppressionReason = Literal["blocked", "bounced", "complained", "unsubscribed"]

WHY_SUPPRESSED = "SELECT courriel.suppression_reason(%(environment)s, %(address)s, %(list)s)"
# A complaint stops every list, so only a call that names no list lifts it.
RESUBSCRIBE = """
    WITH lifted AS (
        UPDATE courriel.suppressions
        SET lifted_at = now(), lifted_by = 'app', lift_note = 'subscribed again'
        WHERE digest = courriel.address_digest(%(address)s) AND environment = %(environment)s
            AND lifted_at IS NULL AND reason IN ('complained', 'unsubscribed')
            AND mailing_list = coalesce(%(list)s, mailing_list)
        RETURNING 1
    )
    SELECT count(*) > 0 FROM lifted
"""


def ask(conn: object, query: str, environment: str, address: str, mailing_list: str | None) -> Any:
    return fetch_row(conn, query, **_values(environment, address, mailing_list))[0]


async def aask(
    conn: object, query: str, environment: str, address: str, mailing_list: str | None
) -> Any:
    return (await afetch_row(conn, query, **_values(environment, address, mailing_list)))[0]


def _values(environment: str, address: str, mailing_list: str | None) -> dict[str, str | None]:
    if mailing_list is not None:
        check_mailing_list(mailing_list)
    email = parse_address(address).email
    return {"environment": environment, "address": email, "list": mailing_list}
