"""`--drain`: deciding that nothing more is due, or that the rest cannot leave."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from courriel.errors import CourrielError
from courriel_worker.delivery.mail import MailDelivery
from courriel_worker.jobs import JobProcess, LocalJobs
from courriel_worker.masking import mask
from courriel_worker.monitoring.problems import Trouble
from courriel_worker.monitoring.status import Status
from courriel_worker.queue.database import DATABASE_ERRORS

# That is six tries at the relay. After them, a cron job or a test run should end and say why.
PATIENCE_SECONDS = 30
# Checks grow less frequent, since each is a query that competes with the work.
_FIRST_CHECK_SECONDS, _CHECK_SECONDS = 0.01, 0.1


def drain_outbox(
    mail: MailDelivery | None,
    jobs: JobProcess | LocalJobs,
    is_idle: Callable[[], bool],
    status: Callable[[], Status],
    stopping: threading.Event,
) -> None:
    """Block until nothing is due. Raises if mail has been stuck for `PATIENCE_SECONDS`."""
    moved_at, wait = time.monotonic(), _FIRST_CHECK_SECONDS
    while not stopping.wait(wait):
        wait = min(2 * wait, _CHECK_SECONDS)
        if failure := jobs.failure:
            raise CourrielError(f"gave up draining: {mask(failure)}")
        with suppress(*DATABASE_ERRORS):
            idle = is_idle()
            stall = mail and (_why_held(mail, status) if idle else mail.paused_reason)
            # While the status was read, a held mail may have passed and released others.
            if idle and not stall and (not mail or not mail.has_holds or is_idle()):
                return
            moved_at = max(moved_at, mail.passed_at) if mail and stall else time.monotonic()
            if time.monotonic() - moved_at > PATIENCE_SECONDS:
                raise CourrielError(f"gave up draining, and mail still waits: {stall}")


def _why_held(mail: MailDelivery, status: Callable[[], Status]) -> str | None:
    """Why the drain should wait for held mail.

    None if other mail passes. The held mail is then left for a later run, as a retry is.
    """
    if not mail.has_holds:
        return None
    problems = status().problems
    is_stuck = any(problem.name in (Trouble.PAUSED, Trouble.OUTAGE) for problem in problems)
    # A throttle or a failover is soon over, and the mail that met it should not be left behind.
    if mail.passed_at and not (is_stuck or mail.paused_reason or mail.owes_a_try):
        return None
    return " ".join(problem.text for problem in problems) or mail.paused_reason or "it is held"
