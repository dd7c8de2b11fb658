import pytest
from starlette.applications import Starlette
from starlette.responses import RedirectResponse
from starlette.routing import Mount

from courriel_studio.admin import User, create_admin
from tests.support.serving import serving
from tests.worker.conftest import _no_handlers_left_behind, outbox, relay

__all__ = ["_no_handlers_left_behind", "outbox", "relay"]


@pytest.fixture
def mounted(outbox):
    """The admin's URL inside a host app, whose cookie `who` says who is there."""

    async def authorize(request):
        return request.app.state.staff.get(request.cookies.get("who"))

    admin = create_admin(outbox.settings(timezone="Asia/Tokyo"), authorize=authorize)
    host = Starlette(routes=[Mount("/back", routes=[Mount("/office/mail", admin)])])
    host.state.staff = {
        "camille": User("Camille", can_act=True),
        "reader": User("<b>Reader</b>"),
        "stranger": RedirectResponse("/sign-in"),
        "mistake": True,
    }
    with serving(host) as url:
        yield f"{url}/back/office/mail"
