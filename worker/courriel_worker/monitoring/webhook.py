"""Posting alerts as `{"text": ...}`, which Slack's incoming webhooks take."""

import html
import json
import logging
import time
from collections import deque
from dataclasses import dataclass
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, Request, build_opener

from courriel_worker.logs import log

FIRST_WAIT_SECONDS = 4
LONGEST_WAIT_SECONDS = 300
_TIMEOUT_SECONDS = 5
_MOST_WAITING = 50


@dataclass(eq=False)
class _Alert:
    text: str
    wait: float = 0
    due_at: float = 0


class AlertWebhook:
    """Keeps the alerts that it could not post. Each has its own wait, so none blocks the next."""

    def __init__(self, url: str | None) -> None:
        self.failure: str | None = None
        """Why the last post failed, in words that leave out the URL: that is a secret."""
        self._url = url
        self._waiting: deque[_Alert] = deque(maxlen=_MOST_WAITING)

    def add(self, text: str) -> None:
        self._waiting.append(_Alert(text))

    def flush(self) -> bool:
        """Post those that are due, up to the first failure. False if none was due."""
        due = [alert for alert in self._waiting if alert.due_at <= time.monotonic()]
        if not self._url or not due:
            return False
        for alert in sorted(due, key=lambda alert: alert.wait):
            before, self.failure = self.failure, _post(self._url, alert.text)
            if self.failure:
                alert.wait = min(max(alert.wait * 3, FIRST_WAIT_SECONDS), LONGEST_WAIT_SECONDS)
                alert.due_at = time.monotonic() + alert.wait
                if self.failure != before:
                    log(logging.WARNING, "webhook_failed", error=self.failure)
                break
            self._waiting.remove(alert)
        return True


class _NoRedirects(HTTPRedirectHandler):
    """urllib would follow one with a GET, which drops the alert and looks like a success."""

    def redirect_request(self, *_: object) -> None:
        return None


def _post(url: str, text: str) -> str | None:
    # Slack reads <...> as a link or a mention, and a relay's reply is full of them.
    body = json.dumps({"text": html.escape(text, quote=False)}).encode()
    try:
        request = Request(url, body, {"Content-Type": "application/json", "User-Agent": "courriel"})
        build_opener(_NoRedirects).open(request, timeout=_TIMEOUT_SECONDS).close()
    except HTTPError as error:
        error.close()
        hint = " (a redirect: give the final address)" if 300 <= error.code < 400 else ""
        return f"HTTP {error.code}{hint}"
    except OSError as error:
        return str(error)
    except (HTTPException, ValueError) as error:
        return type(error).__name__
    return None
