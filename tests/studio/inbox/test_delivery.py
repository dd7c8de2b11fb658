"""The studio's worker while it starts, and mails that its outbox never sent."""

import threading

import pytest

from courriel import CourrielError
from courriel_studio.inbox import delivery
from courriel_studio.inbox.outbox import row_behind
from courriel_studio.inbox.reactions import react
from courriel_studio.workspace.live import Changes
from tests.support.events import suppressed
from tests.support.waiting import wait_until
from tests.worker.conftest import outbox, relay

__all__ = ["outbox", "relay"]


def test_a_slow_start_is_told_and_a_stop_during_it_starts_no_worker(outbox, tmp_path, monkeypatch):
    monkeypatch.setattr(delivery, "_LONGEST_START_SECONDS", 0)
    starting = delivery.Delivery(outbox.settings(), tmp_path, Changes())
    thread = threading.Thread(target=starting.run, args=[None], daemon=True)
    with outbox.conn.transaction():
        outbox.conn.execute("LOCK courriel.migrations")
        thread.start()
        with pytest.raises(CourrielError, match="still starting"):
            starting.require()
        wait_until(lambda: outbox.query("SELECT 1 FROM pg_locks WHERE NOT granted"))
        starting.stop()
    thread.join(30)
    assert (thread.is_alive(), starting.running, starting.problem) == (False, None, None)


@pytest.mark.parametrize("reaction", ["bounce", "unsubscribe"])
def test_a_reaction_to_a_mail_from_elsewhere_suppresses_no_one(outbox, reaction):
    mail = b"Message-ID: <1@example.com>\r\nList-Unsubscribe: <mailto:no@example.com>\r\n\r\nHi"
    assert react(outbox.settings(), reaction, "zoe@example.com", mail) == "unknown"
    assert suppressed(outbox) == []


def test_a_mail_with_no_usable_message_id_is_not_given_the_newest_row(outbox):
    outbox.send()
    assert [row_behind(outbox.settings(), each) for each in ("", "\0")] == [None, None]
