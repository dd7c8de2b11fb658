import pytest
from starlette.applications import Starlette
from starlette.responses import RedirectResponse
from starlette.routing import Mount

from courriel_studio.admin import User, create_admin
from courriel_studio.admin.app import standalone_admin
from tests.studio.admin.browsing import visit_as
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


@pytest.fixture(params=["standalone", "mounted"])
def admin(request, page, outbox):
    """The admin's URL, with Camille signed in."""
    if request.param == "mounted":
        yield visit_as("camille", page, request.getfixturevalue("mounted"))
        return
    settings = outbox.settings(admin_password="sésame", timezone="Asia/Tokyo")
    with serving(standalone_admin(settings)) as url:
        page.request.post(f"{url}/login", form={"name": "Camille", "password": "sésame"})
        yield url
        page.close()


@pytest.fixture
def camille(page, mounted):
    """The mounted admin's URL with Camille signed in, for what does not depend on the login."""
    return visit_as("camille", page, mounted)
