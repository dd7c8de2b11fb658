import pytest

from courriel.outbox.database import connect
from courriel_worker.operations.actions import Operator


@pytest.fixture
def operator(database_url):
    with connect(database_url) as conn:
        yield Operator(conn, "Camille", "development")
