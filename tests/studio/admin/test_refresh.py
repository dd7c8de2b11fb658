"""A page that refreshes itself never passes off old figures as new, and never goes blank."""

import pytest
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.responses import HTMLResponse, RedirectResponse
from starlette.routing import Mount, Route

from courriel_studio.admin import User, create_admin
from tests.support.processes import free_port, start_courriel
from tests.support.serving import serving

REFRESH = 10_000


def test_an_open_overview_says_that_the_admin_has_stopped_then_asks_to_sign_in(page, outbox):
    page.expected_errors += ["Failed to fetch", "Failed to load resource"]
    command = ("admin", f"--port={free_port()}")
    page.clock.install()
    with start_courriel(*command, admin_password="sésame", **outbox.options) as admin:
        page.request.post(f"{admin.url}/login", form={"password": "sésame"})
        page.goto(admin.url, wait_until="networkidle")
        page.clock.run_for(100)
        expect(page.locator("#verdict")).to_be_visible()
    page.clock.fast_forward(REFRESH)
    expect(page.get_by_role("alert")).to_contain_text("The admin does not answer.")
    expect(page.locator("#verdict")).to_be_hidden()

    with start_courriel(*command, admin_password="sésame", **outbox.options):
        page.clock.fast_forward(REFRESH)
        expect(page.get_by_label("Password")).to_be_visible()
        page.close()


@pytest.fixture
def host(page, outbox):
    """An app with the overview open. `state.answer` is what its `authorize` returns."""
    page.expected_errors.append("Failed to load resource")
    admin = create_admin(outbox.settings(), authorize=lambda request: request.app.state.answer)
    app = Starlette(routes=[Mount("/admin", admin), Route("/login", HTMLResponse("Our login"))])
    app.state.answer = User("Camille")
    page.clock.install()
    with serving(app) as url:
        app.state.url = url
        page.goto(f"{url}/admin/")
        page.clock.run_for(100)
        yield app


@pytest.mark.parametrize("site", ["127.0.0.1", "localhost"])
def test_when_a_hosts_session_ends_the_page_goes_to_its_login(page, host, site):
    login = f"{host.state.url}/login".replace("127.0.0.1", site)
    host.state.answer = RedirectResponse(login)
    page.clock.fast_forward(REFRESH)
    page.wait_for_url(login)


def test_when_access_is_withdrawn_the_page_says_so(page, host):
    host.state.answer = None
    page.clock.fast_forward(REFRESH)
    expect(page.get_by_text("You do not have access to the outbox.")).to_be_visible()


def test_a_proxys_error_page_leaves_the_figures_marked_until_the_admin_is_back(page, host):
    host.state.answer = HTMLResponse("<h1>Bad gateway</h1>", 502)
    page.clock.fast_forward(REFRESH)
    expect(page.get_by_role("alert")).to_contain_text("out of date")
    expect(page.get_by_role("heading", name="Workers")).to_be_visible()

    host.state.answer = User("Camille")
    page.clock.fast_forward(REFRESH)
    expect(page.locator("#verdict")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
