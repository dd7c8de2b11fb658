"""The dead letters by cause, and their replay after a confirmation."""

from datetime import datetime

from starlette.exceptions import HTTPException
from starlette.responses import Response

from courriel_studio.admin.access import Visit
from courriel_worker.operations.dead_letters import group_by_cause, plan_replay, replay


def show(visit: Visit) -> Response:
    replayed = visit.request.query_params.get("replayed", "")
    return visit.render(
        "dead_letters",
        groups=group_by_cause(visit.conn),
        replayed=int(replayed[:18]) if replayed.isdecimal() else None,
    )


def confirm(visit: Visit) -> Response:
    cause = visit.request.query_params.get("cause", "")
    return visit.render("replay", plan=plan_replay(visit.conn, visit.settings.environment, cause))


def act(visit: Visit) -> Response:
    try:
        cause, as_of = visit.form["cause"], datetime.fromisoformat(visit.form["as_of"])
    except (KeyError, ValueError):
        raise HTTPException(400) from None
    return visit.redirect(f"/dead-letters?replayed={replay(visit.operator, cause, as_of)}")
