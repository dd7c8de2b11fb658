"""The pytest fixture that installing courriel provides. Every test run loads this file."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from courriel.testing import Outbox


@pytest.fixture
def courriel_outbox() -> Iterator["Outbox"]:
    """The mails and jobs that the test enqueues, kept in memory: no database is needed."""
    from courriel.testing import capture  # It takes 50 ms to load, which other tests are spared.

    with capture() as outbox:
        yield outbox
