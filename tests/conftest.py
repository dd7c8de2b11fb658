"""The real parts that tests share: PostgreSQL, Chromium and Mailpit."""

import itertools
import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

import hypothesis
import psycopg
import pytest

from courriel_studio.postgres import PrivatePostgres
from courriel_studio.postgres.programs import CHOICE_VARIABLE

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[
        hypothesis.HealthCheck.too_slow,
        hypothesis.HealthCheck.function_scoped_fixture,
    ],
)
hypothesis.settings.load_profile("seeded")

_database_numbers = itertools.count()


def pytest_addoption(parser):
    parser.addoption("--browser", choices=["chromium", "firefox"], default="chromium")


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    """Each test starts in an empty folder, with none of the developer's settings."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.upper().startswith("COURRIEL_") and name != CHOICE_VARIABLE:
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def postgres():
    options = {"fsync": "off", "full_page_writes": "off", "max_connections": "200"}
    with tempfile.TemporaryDirectory(prefix="courriel-tests-") as folder:
        Path(folder).chmod(0o711)  # as root, the server is another user
        with PrivatePostgres(Path(folder), options) as server:
            yield server


@contextmanager
def _database(postgres, template):
    name = f"test_{next(_database_numbers)}"
    with psycopg.connect(postgres.url, autocommit=True) as conn:
        conn.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    yield name
    with psycopg.connect(postgres.url, autocommit=True) as conn:
        conn.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def _migrated_template(postgres):
    from courriel.outbox.schema import migrate

    with _database(postgres, "template0") as name:
        with psycopg.connect(postgres.url_for(name)) as conn:
            migrate(conn)
        yield name


@pytest.fixture
def empty_database_url(postgres):
    with _database(postgres, "template0") as name:
        yield postgres.url_for(name)


@pytest.fixture
def database_url(postgres, _migrated_template):
    with _database(postgres, _migrated_template) as name:
        yield postgres.url_for(name)


@pytest.fixture
def conn(database_url):
    """A connection as an app holds one: nothing is committed until the test says so."""
    connection = psycopg.connect(database_url)
    yield connection
    connection.close()


@pytest.fixture(scope="module")
def browser(pytestconfig):
    """Not kept for the session: while Playwright runs, `asyncio.run` fails in this thread."""
    from tests.support.browsers import running_browser

    with running_browser(pytestconfig.getoption("browser")) as running:
        yield running


@pytest.fixture
def page(browser):
    """A tab that fails its test on a script error, a console error or a CSP violation.

    A test that provokes one names it: `page.expected_errors.append("status of 409")`.
    """
    context = browser.new_context(viewport={"width": 1440, "height": 900}, locale="en-US")
    errors = []
    context.on("weberror", lambda error: errors.append(str(error.error)))
    context.on(
        "console",
        lambda note: note.type == "error" and errors.append(f"{note.text} {note.location['url']}"),
    )
    tab = context.new_page()
    # Firefox tells a page that is being left of each request that this cuts off, and htmx logs it.
    tab.expected_errors = ["NetworkError when attempting to fetch"]
    yield tab
    context.close()  # if another fixture failed, the test never ran
    assert not [error for error in errors if not any(e in error for e in tab.expected_errors)]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Close the tab before any server that it still loads from is stopped."""
    try:
        return (yield)
    finally:
        if hasattr(tab := item.funcargs.get("page"), "expected_errors"):
            tab.context.close()


@pytest.fixture
def mailpit(tmp_path_factory):
    from tests.support.mailpit import running_mailpit

    with running_mailpit(tmp_path_factory.mktemp("mailpit")) as server:
        yield server
