"""The worker's memory over a backlog of large mails.

The long run, which needs 15 GB of temporary disk: `python -m tests.worker.memory [MAILS]`.
"""

import contextlib
import random
import sys
import tempfile
from pathlib import Path

import psutil

import courriel
from courriel.outbox.database import connect
from courriel.outbox.schema import migrate
from courriel_studio.postgres import PrivatePostgres
from tests.benchmarks.drain_relay import running_sink
from tests.support.outbox import Outbox
from tests.support.processes import start_courriel
from tests.support.waiting import wait_until

MIB = 2**20


def peaks(outbox, mails, attachment_bytes, **settings):
    """The worker's resident MiB when idle, and at most during each quarter of the backlog."""
    attachment = courriel.Attachment("scan.pdf", random.Random(0).randbytes(attachment_bytes))
    with (
        running_sink(".") as sink,
        start_courriel("worker", **outbox.options | sink.settings | settings) as worker,
    ):
        process = psutil.Process(worker.pid)
        idle, quarters = process.memory_info().rss // MIB, [0] * 4

        def all_sent():
            sent = sink.tally()[0]
            quarter = min(3, sent * 4 // mails)
            quarters[quarter] = max(quarters[quarter], process.memory_info().rss // MIB)
            return sent == mails

        outbox.send_many(mails, attachments=[attachment])
        wait_until(all_sent, timeout=30 + mails)
        worker.stop()
        worker.output = ""
    return idle, quarters


def main(mails=1000):
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        Path(scratch).chmod(0o711)
        with PrivatePostgres(Path(scratch, "db"), {"fsync": "off"}) as server:
            with connect(server.url) as conn:
                migrate(conn)
            outbox = Outbox(server.url, None)
            with outbox.conn:
                idle, quarters = peaks(outbox, mails, 10 * MIB)
    print(f"{mails} mails of 10 MB: {idle} MiB idle; peaks by quarter of the run: {quarters} MiB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
