"""One row's page, and the actions on it."""

from datetime import datetime

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from courriel.outbox.entries import MAX_DELAY, MAX_PRIORITY
from courriel.outbox.states import Fate, State
from courriel_studio.admin.access import Visit
from courriel_studio.admin.outcomes import UNCHANGED, pending_outcome, redirect_with
from courriel_studio.shell.language import gettext_for
from courriel_worker.operations.actions import successor_of
from courriel_worker.operations.obstacles import Obstacle, RefusedError, obstacle_to
from courriel_worker.operations.rows import (
    LARGEST_ID,
    AttemptRecord,
    actions_on,
    attempts_of,
    events_of,
    get_row,
)

_ACTIONS = ("resend", "cancel", "reschedule")


def show(visit: Visit, refusal: Obstacle | None = None) -> Response:
    row = get_row(visit.conn, visit.request.path_params["id"])
    actions = actions_on(visit.conn, row.id)
    attempts = attempts_of(visit.conn, row.id)
    # An event may be dated before the attempt that sent the mail, but must be listed after it.
    left_at = next((each.finished_at for each in attempts if _was_accepted(each)), row.created_at)
    history = [
        *((each.finished_at, "attempt", each) for each in attempts),
        *((max(each.at, left_at), "event", each) for each in events_of(visit.conn, row.id)),
        *((each.done_at, "action", each) for each in actions),
    ]
    history.sort(key=lambda event: event[0])
    seen = actions[-1].id if actions else 0
    # A refresh names the action whose banner is showing. The banner stays until the row moves on.
    is_last_news = bool(history) and history[-1][1] == "action"
    moved_on = not is_last_news or row.state == State.SENDING or row.held_since
    kept = not moved_on and visit.request.query_params.get("banner") == str(seen)
    outcome = actions[-1].action if kept else pending_outcome(visit.request)
    return visit.render(
        "detail",
        409 if refusal else 200,
        row=row,
        history=history,
        provider_ids=[each for attempt in attempts for each in attempt.provider_ids or ()],
        seen=seen,
        successor=successor_of(visit.conn, row.id) if row.finished_at else None,
        obstacles={each: obstacle_to(each, row, visit.settings.environment) for each in _ACTIONS},
        refusal=refusal,
        outcome=outcome,
        max_priority=MAX_PRIORITY,
    )


def _was_accepted(attempt: AttemptRecord) -> bool:
    return any(each["fate"] == Fate.ACCEPTED for each in attempt.fates.values())


def act(visit: Visit) -> Response:
    row_id, outcome = visit.request.path_params["id"], visit.request.path_params["action"]
    operator, seen = visit.operator, _id_in(visit, "seen")
    try:
        match outcome:
            case "resend":
                to, despite = visit.form.get("to") or None, _id_in(visit, "despite")
                operator.resend(row_id, to=to, despite=despite, seen=seen)
            case "cancel":
                operator.cancel(row_id, seen=seen)
            case "reschedule" if (changes := _changes(visit)) != (None, None):
                operator.reschedule(row_id, *changes, seen=seen)
            case "reschedule":
                outcome = UNCHANGED
            case _:
                raise HTTPException(404)
    except RefusedError as error:
        # After a double click the browser shows only the second answer, so that repeats the first.
        if error.obstacle != Obstacle.JUST_DONE:
            return show(visit, error.obstacle)
    return redirect_with(visit.request, f"/rows/{row_id}", outcome)


def not_done(request: Request) -> Response:
    return redirect_with(request, f"/rows/{request.path_params['id']}", UNCHANGED)


def _id_in(visit: Visit, field: str) -> int:
    try:
        return min(abs(int(visit.form.get(field) or 0)), LARGEST_ID)
    except ValueError:
        raise HTTPException(400) from None


def _changes(visit: Visit) -> tuple[datetime | None, int | None]:
    """Only what differs from what the form showed, so that a colleague's change is not undone."""
    try:
        due_at, priority = _moment(visit, "due_at"), int(visit.form["priority"])
        same_time = "shown_due_at" in visit.form and due_at == _moment(visit, "shown_due_at")
        same_priority = str(priority) == visit.form.get("shown_priority")
        if abs(priority) <= MAX_PRIORITY and abs(due_at - datetime.now(visit.zone)) <= MAX_DELAY:
            return None if same_time else due_at, None if same_priority else priority
    except (KeyError, ValueError):
        pass
    _ = gettext_for(visit.request)
    raise HTTPException(400, _("Give a time within a century, and a whole number as the priority."))


def _moment(visit: Visit, field: str) -> datetime:
    moment = datetime.fromisoformat(visit.form[field])
    return moment.replace(tzinfo=moment.tzinfo or visit.zone)
