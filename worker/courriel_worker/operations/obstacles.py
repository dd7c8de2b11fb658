"""Why an action on a row is refused."""

from enum import Enum

from courriel.errors import CourrielError
from courriel.outbox.states import State
from courriel_worker.operations.rows import OutboxRow


class Obstacle(Enum):
    ENVIRONMENT = (
        "it belongs to the {row.environment} environment",
        "Set COURRIEL_ENVIRONMENT={row.environment} to act on it.",
    )
    SENDING = ("a worker is sending it", "Look again in a moment.")
    WAITING = ("it is still {row.state}", "A worker will take it when it is due.")
    FINISHED = ("it is already {row.state}", "Only a row that still waits can be changed.")
    EXPIRED = ("it has expired", "Have the app enqueue a new one.")
    ERASED = ("its content has been erased", "Have the app enqueue a new one.")
    TOO_LATE = ("it would expire before that time", "Choose an earlier one.")
    NOT_A_RECIPIENT = ("it is not for that address", "`courriel outbox show {row.id}` lists them.")
    KEY_USED_AGAIN = (
        "the app has since enqueued another row under its idempotency key",
        "Resending it makes a second copy, so it needs a confirmation.",
    )
    RESENT = ("it has been resent since you looked", "Read its history first.")
    JUST_DONE = ("you have just done that", "It was done once.")


class RefusedError(CourrielError):
    def __init__(self, action: str, row: OutboxRow, obstacle: Obstacle) -> None:
        reason, hint = (text.format(row=row) for text in obstacle.value)
        super().__init__(f"cannot {action} row {row.id}: {reason}", hint=hint)
        self.obstacle = obstacle


def obstacle_to(action: str, row: OutboxRow, environment: str) -> Obstacle | None:
    """Why the row's state rules the action out, whatever its arguments. None if it does not."""
    # A studio on the real database must not mail customers, nor cancel their mail.
    if row.environment != environment:
        return Obstacle.ENVIRONMENT
    if row.state == State.SENDING:
        return Obstacle.SENDING
    if row.is_waiting == (action == "resend"):
        return Obstacle.WAITING if row.is_waiting else Obstacle.FINISHED
    if row.expired and action != "cancel":
        return Obstacle.EXPIRED
    return Obstacle.ERASED if row.erased_at else None
