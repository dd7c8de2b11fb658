"""Posting alerts as `{"text": ...}`, which Slack's incoming webhooks take."""

import html
import json
import logging
from collections import deque
from http.client import HTTPException
from urllib.error import HTTPError

from courriel_worker.monitoring.logs import log

_TIMEOUT_SECONDS = 5
_MOST_WAITING = 50


class Webhook:
    """Keeps what it could not post, and tries again at the next `flush`."""

    def __init__(self, url: str | None) -> None:
        self._url = url
        self._waiting: deque[str] = deque(maxlen=_MOST_WAITING)
        self._failure: str | None = None

    def add(self, text: str) -> None:
        if self._url:
            self._waiting.append(text)

    def flush(self) -> None:
        while self._url and self._waiting:
            failure = _post(self._url, self._waiting[0])
            if failure and failure != self._failure:
                log(logging.WARNING, "webhook_failed", error=failure)
            self._failure = failure
            if failure:
                return
            self._waiting.popleft()


def _post(url: str, text: str) -> str | None:
    """Why it failed, in words that leave out the URL: that is the webhook's secret."""
    from urllib.request import Request, urlopen

    # Slack reads <...> as a link or a mention, and a relay's reply is full of them.
    body = json.dumps({"text": html.escape(text, quote=False)}).encode()
    try:
        request = Request(url, body, {"Content-Type": "application/json", "User-Agent": "courriel"})
        urlopen(request, timeout=_TIMEOUT_SECONDS).close()
    except HTTPError as error:
        error.close()
        return f"HTTP {error.code}"
    except OSError as error:
        return str(error)
    except (HTTPException, ValueError) as error:
        return type(error).__name__
    return None
