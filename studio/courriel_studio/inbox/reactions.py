"""Playing the recipient's side: the bounce, the complaint or the click that a mailbox would send.

Each goes through the same code as a real one.
"""

import re
from base64 import b64encode
from dataclasses import replace
from email.utils import formatdate
from functools import partial
from secrets import token_hex
from typing import Any, Literal

from psycopg import Connection

from courriel.message.reader import read_message
from courriel.outbox.connections import fetch_row
from courriel.outbox.database import connect
from courriel.outbox.store import search_term
from courriel.settings import Settings
from courriel_worker.events import receive
from courriel_worker.events.unsubscribing import subscription_in, unsubscribe
from courriel_worker.masking import printable
from courriel_worker.suppressions.records import SuppressionType, find_suppressions

_BOUNCE = """\
Content-Type: message/delivery-status

Reporting-MTA: dns; localhost
Original-Envelope-Id: {reference}

Final-Recipient: rfc822; {recipient}
Action: failed
Status: 5.1.1
Diagnostic-Code: smtp; 550 5.1.1 No such user (bounced in the studio's inbox)
"""
_COMPLAINT = """\
Content-Type: message/feedback-report

Feedback-Type: abuse
User-Agent: courriel
Version: 1
Original-Envelope-Id: {reference}
Original-Rcpt-To: {recipient}
"""
_REPORTS = {
    "bounce": (_BOUNCE, SuppressionType.BOUNCED),
    "complain": (_COMPLAINT, SuppressionType.COMPLAINED),
}
_MAIL = """\
Date: {date}
MIME-Version: 1.0
Content-Type: multipart/report; boundary=part

--part
{report}
--part--
"""


def react(
    settings: Settings, reaction: str, recipient: str, data: bytes
) -> Literal["suppressed", "late", "unknown"]:
    """Play one reaction to a received mail, and say what came of it.

    The answer is `late` if the mail was sent before the address's suppression was last lifted, and
    `unknown` if the mail does not come from this outbox.
    """
    headers = read_message(data).headers
    with connect(settings.require("database_url")) as conn:
        if reaction == "unsubscribe":
            link = "".join(headers.get("list-unsubscribe", "").split())
            token = re.search(r"/unsubscribe/([\w-]+)", link)
            if not (subscription := subscription_in(settings, token[1] if token else "")):
                return "unknown"
            unsubscribe(partial(fetch_row, conn), subscription)
            return "suppressed"
        form, reason = _REPORTS[reaction]
        reference = _reference(conn, headers.get("message-id", ""), recipient)
        report = form.format(reference=reference, recipient=recipient)
        if not _post(conn, settings, _MAIL.format(date=formatdate(), report=report)):
            return "unknown"
        found = find_suppressions(conn, settings.environment, address=recipient, reason=reason)
        return "suppressed" if found else "late"


def _reference(conn: Connection[Any], message_id: str, recipient: str) -> str:
    """The envelope id that a report quotes. The inbox offers no DSN, so it was never sent one."""
    query = """
        SELECT id || '-' || replace(token::text, '-', '')
        FROM courriel.search_terms JOIN courriel.outbox ON id = outbox_id
            JOIN courriel.recipients USING (outbox_id)
        WHERE term = %s AND address = %s AND token IS NOT NULL ORDER BY id DESC
    """
    found = conn.execute(query, [search_term(printable(message_id)), recipient]).fetchone()
    return found[0] if found else ""


def _post(conn: Connection[Any], settings: Settings, mail: str) -> bool:
    secret = f"studio:{token_hex()}"
    headers = {"Authorization": f"Basic {b64encode(secret.encode()).decode()}"}
    settings = replace(settings, hook_secrets={"dsn": secret})
    return not receive(conn, "dsn", headers, mail.encode(), settings=settings).unmatched
