import itertools

import pytest

from tests.support.studio import NO_DATABASE, running_studio, write_catalog

_numbers = itertools.count()


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    """One studio for a file's tests, on a project with a French catalog.

    Its database is one that refuses connections, since previews must not need any. Tests that
    send start their own with `running_studio`.
    """
    root = tmp_path_factory.mktemp("project")
    (root / "templates").mkdir()
    write_catalog(root, "fr", {"Hello": "Bonjour", "Welcome": "Bienvenue", "Thanks": "Merci"})
    with running_studio(root, database_url=NO_DATABASE, ignore_checks="no-preheader") as process:
        yield process


@pytest.fixture
def name():
    """A mail's name that no other test uses."""
    return f"mail{next(_numbers)}"
