"""Suppressions that an operator adds, one at a time or from a file."""

from courriel.message.addresses import parse_address
from courriel.outbox.labels import check_mailing_list
from courriel_worker.operations.actions import Operator
from courriel_worker.suppressions.exports import SuppressionFile
from courriel_worker.suppressions.records import NewSuppression, SuppressionType, suppress


def add_suppression(
    operator: Operator, address: str, *, mailing_list: str | None = None, note: str = ""
) -> bool:
    """Block an address, or unsubscribe it from one list. False if that was so already."""
    if mailing_list is not None:
        check_mailing_list(mailing_list)  # or an empty variable in a script would block all mail
    reason = SuppressionType.UNSUBSCRIBED if mailing_list else SuppressionType.BLOCKED
    new = NewSuppression(reason, parse_address(address).email, None, mailing_list or "", note)
    return bool(suppress(operator.conn, operator.environment, [new], by=operator.name))


def import_suppressions(operator: Operator, export: SuppressionFile) -> int:
    """All of the file or none of it. Returns how many were not yet in force."""
    conn, new = operator.conn, export.suppressions
    with conn.transaction():
        return suppress(conn, operator.environment, new, by=operator.name, unless_lifted=True)
