import pytest

from courriel.errors import CourrielError
from courriel.outbox.failures import DatabaseUnreachableError
from courriel_worker.operations.connection import KeptConnection


def test_one_connection_is_kept_until_it_fails_or_its_owner_goes(outbox):
    kept, settings = KeptConnection(), outbox.settings()
    with kept.open_outbox(settings) as slow, kept.open_outbox(settings) as first:
        assert slow is not first
    assert (slow.closed, first.closed) == (True, False)
    with kept.open_outbox(settings) as again:
        assert again is first

    outbox.conn.execute("SELECT pg_terminate_backend(%s, 5000)", [first.info.backend_pid])
    with (
        pytest.raises(CourrielError, match="refused: division"),
        kept.open_outbox(settings) as conn,
    ):
        conn.execute("SELECT 1 / 0")
    assert conn.closed
    with pytest.raises(DatabaseUnreachableError), kept.open_outbox(settings) as conn:
        conn.execute("SELECT pg_terminate_backend(pg_backend_pid())")

    with kept.open_outbox(settings) as last:
        pass
    del kept
    assert last.closed
