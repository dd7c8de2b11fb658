"""Mailpit: an SMTP server and mail parser that someone else wrote."""

from contextlib import contextmanager

import httpx

from tests.support.processes import Process, free_port
from tests.support.programs import find
from tests.support.waiting import wait_until


class Mailpit:
    def __init__(self, smtp_port, api):
        self.smtp_port = smtp_port
        self.smtp_url = f"smtp+insecure://127.0.0.1:{smtp_port}"
        self.api = api

    def messages(self):
        """Summaries, newest first."""
        return self._get("v1/messages?limit=1000").json()["messages"]

    def wait_for(self, count=1):
        """Whole messages (`Subject`, `HTML`, `Text`, `To`, `Attachments`...), oldest first."""
        wait_until(lambda: len(self.messages()) >= count, what=f"{count} mails in Mailpit")
        return [self._get(f"v1/message/{each['ID']}").json() for each in self.messages()[::-1]]

    def raw(self, message):
        return self._get(f"v1/message/{message['ID']}/raw").content

    def is_ready(self):
        try:
            return self.api.get(self.api.base_url.join("/readyz")).is_success
        except httpx.TransportError:
            return False

    def _get(self, path):
        return self.api.get(path).raise_for_status()


@contextmanager
def running_mailpit(folder, smtp_port=None):
    smtp_port, http_port = smtp_port or free_port(), free_port()
    command = [
        find("mailpit"),
        f"--smtp=127.0.0.1:{smtp_port}",
        f"--listen=127.0.0.1:{http_port}",
        f"--database={folder / 'mailpit.db'}",
        "--disable-version-check",
        "--smtp-disable-rdns",
        "--block-remote-css-and-fonts",
    ]
    api = httpx.Client(base_url=f"http://127.0.0.1:{http_port}/api/", trust_env=False, timeout=30)
    with Process(command, ready=r"\[smtpd\] starting"), api:
        mailpit = Mailpit(smtp_port, api)
        wait_until(mailpit.is_ready)
        yield mailpit
