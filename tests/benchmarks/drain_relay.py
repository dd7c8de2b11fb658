"""A relay that costs little, so that the senders are what is measured. It counts and discards.

`python -m tests.benchmarks.drain_relay DELAY [PEM]` answers each packet after DELAY seconds.
"""

import asyncio
import smtplib
import ssl
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support.processes import Process
from tests.support.projects import REPOSITORY

_REPLIES = {
    b"EHLO": b"250-relay\r\n250-PIPELINING\r\n250-8BITMIME\r\n250 SIZE 50000000\r\n",
    b"DATA": b"354 Go on\r\n",
    b"QUIT": b"221 Bye\r\n",
}


class _Sink(asyncio.Protocol):
    def __init__(self, delay, accepted_at):
        self.delay, self.accepted_at = delay, accepted_at
        self.unread, self.in_body = b"", False

    def connection_made(self, transport):
        self.transport = transport
        self.answer(b"220 relay\r\n")

    def data_received(self, data):
        data, replies = self.unread + data, []
        while True:
            # From the right: a body's end is in the last bytes, behind at most one envelope.
            end = data.rfind(b"\r\n.\r\n") if self.in_body else data.find(b"\r\n")
            if end < 0:
                break
            if self.in_body:
                self.accepted_at.append(time.monotonic())
                replies.append(b"250 Queued\r\n")
                data, self.in_body = data[end + 5 :], False
            else:
                verb, data = data[:4].upper(), data[end + 2 :]
                replies.append(
                    self.tally() if verb == b"TALY" else _REPLIES.get(verb, b"250 OK\r\n")
                )
                self.in_body = verb == b"DATA"
        self.unread = data[-4:] if self.in_body else data
        if replies:
            self.answer(b"".join(replies))

    def tally(self):
        times = self.accepted_at or [0]
        return f"250 {len(self.accepted_at)} {times[0]} {times[-1]}\r\n".encode()

    def answer(self, replies):
        if self.delay:
            asyncio.get_running_loop().call_later(self.delay, self.transport.write, replies)
        else:
            self.transport.write(replies)


class Sink:
    def __init__(self, port, ca_file):
        self.port, self.ca_file = port, ca_file
        self.settings = {"smtp_url": f"smtp+insecure://127.0.0.1:{port}"}
        if ca_file:
            self.settings = {"smtp_url": f"smtps://127.0.0.1:{port}", "smtp_ca_file": ca_file}

    def tally(self):
        """How many mails it took, and the monotonic times of the first and the last."""
        with connect(self.port, self.ca_file) as smtp:
            count, first, last = smtp.docmd("TALY")[1].split()
        return int(count), float(first), float(last)

    def rate(self, expected=None):
        """From the first mail to the last, so that no side pays for its start-up."""
        count, first, last = self.tally()
        assert count == (expected or count), f"the relay took {count} mails, not {expected}"
        return (count - 1) / (last - first)


def connect(port, ca_file):
    if not ca_file:
        return smtplib.SMTP("127.0.0.1", port, "localhost")
    context = ssl.create_default_context(cafile=ca_file)
    return smtplib.SMTP_SSL("127.0.0.1", port, "localhost", context=context)


@contextmanager
def running_sink(folder, delay=0, tls=False):
    command, ca_file = [sys.executable, "-m", __spec__.name, delay], None
    if tls:
        import trustme

        authority, ca_file, pem = trustme.CA(), Path(folder, "ca.pem"), Path(folder, "relay.pem")
        authority.cert_pem.write_to_path(ca_file)
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
        command.append(pem)
    process = Process(command, cwd=REPOSITORY)
    try:
        yield Sink(int(process.wait_for(r"port (\d+)\n")[1]), ca_file)
    finally:
        process.stop()


async def _serve(delay, pem=None):
    context, accepted_at = None, []
    if pem:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(pem)
    server = await asyncio.get_running_loop().create_server(
        lambda: _Sink(float(delay), accepted_at), "127.0.0.1", 0, ssl=context
    )
    print("port", server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(_serve(*sys.argv[1:]))
