"""One row's page, and the actions on it."""

from datetime import datetime

from starlette.exceptions import HTTPException
from starlette.responses import Response

from courriel.outbox.entries import MAX_DELAY, MAX_PRIORITY
from courriel_studio.admin.access import Visit
from courriel_studio.shell.language import gettext_for
from courriel_worker.operations.actions import Obstacle, RefusedError, obstacle_to
from courriel_worker.operations.rows import actions_on, attempts_of, get_row

_ACTIONS = ("resend", "cancel", "reschedule")


def show(visit: Visit, refusal: Obstacle | None = None) -> Response:
    row = get_row(visit.conn, visit.request.path_params["id"])
    history = [(each.finished_at, "attempt", each) for each in attempts_of(visit.conn, row.id)]
    actions = [(each.done_at, "action", each) for each in actions_on(visit.conn, row.id)]
    return visit.render(
        "detail",
        409 if refusal else 200,
        row=row,
        history=sorted([*history, *actions], key=lambda event: event[0]),
        obstacles={each: obstacle_to(each, row, visit.settings.environment) for each in _ACTIONS},
        refusal=refusal,
        done=visit.request.query_params.get("done"),
        max_priority=MAX_PRIORITY,
    )


def act(visit: Visit) -> Response:
    row_id, action = visit.request.path_params["id"], visit.request.path_params["action"]
    try:
        match action:
            case "resend":
                visit.operator.resend(row_id)
            case "cancel":
                visit.operator.cancel(row_id)
            case "reschedule":
                visit.operator.reschedule(row_id, *_schedule(visit))
            case _:
                raise HTTPException(404)
    except RefusedError as error:
        return show(visit, error.obstacle)
    return visit.redirect(f"/rows/{row_id}?done={action}")


def _schedule(visit: Visit) -> tuple[datetime, int]:
    try:
        due_at = datetime.fromisoformat(visit.form["due_at"])
        due_at = due_at.replace(tzinfo=due_at.tzinfo or visit.zone)
        priority = int(visit.form["priority"])
        if abs(priority) <= MAX_PRIORITY and abs(due_at - datetime.now(visit.zone)) <= MAX_DELAY:
            return due_at, priority
    except (KeyError, ValueError):
        pass
    _ = gettext_for(visit.request)
    raise HTTPException(400, _("Give a time within a century, and a whole number as the priority."))
