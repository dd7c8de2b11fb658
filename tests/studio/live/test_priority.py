import asyncio
import threading
from pathlib import Path

import httpx
import pytest

from courriel.settings import Settings
from courriel_studio.app import create_studio
from courriel_studio.studio import Studio
from tests.support.projects import write_mail


class StoppedClock:
    """Holds whoever sleeps on it until the test lets it go."""

    def __init__(self):
        self.now = 0
        self.has_sleeper, self.running = threading.Event(), threading.Event()

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.has_sleeper.set()
        assert self.running.wait(30)
        self.now += seconds


@pytest.mark.parametrize("url", ["/findings/hello", "/status/hello", "/thumbnails/hello"])
def test_findings_and_thumbnails_give_way_to_a_repaint(monkeypatch, url):
    write_mail(subject="Before")
    clock = StoppedClock()
    monkeypatch.setattr("courriel_studio.live.priority.time", clock)
    transport = httpx.ASGITransport(create_studio(Studio(Settings(), Path(".courriel"))))

    async def browse():
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            assert (await client.get(url)).status_code == 200
            assert not clock.has_sleeper.is_set()

            await client.get("/templates/hello")
            patient = asyncio.create_task(client.get(url))
            assert await asyncio.to_thread(clock.has_sleeper.wait, 30)
            write_mail(subject="After")
            assert "After" in (await client.get("/templates/hello")).text
            assert not patient.done()

            clock.running.set()
            assert (await patient).status_code == 200

    asyncio.run(browse())
