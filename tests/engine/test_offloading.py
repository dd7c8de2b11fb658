from datetime import date, timedelta
from decimal import Decimal

import pytest

from courriel import Attachment, RateLimit, Settings
from courriel.outbox.offloading import suits_a_thread

LINES = [{"name": "Tea", "price": Decimal(n), "day": date(2027, 1, 4)} for n in range(200)]
ENDLESS: list[object] = []
ENDLESS.append(ENDLESS)


@pytest.mark.parametrize(
    ("options", "settings", "expected"),
    [
        ({"context": {"lines": LINES[:9]}}, {}, False),
        ({"context": {"lines": LINES}}, {}, True),
        ({"context": {"lines": LINES}, "rate_limit": RateLimit(1, timedelta(1))}, {}, True),
        ({"attachments": [Attachment("a.pdf", bytes(10**6))]}, {}, True),
        ({"context": {"lines": LINES, "user": object()}}, {}, False),
        ({"context": {"lines": iter(LINES)}}, {}, False),
        ({"context": {"lines": ENDLESS}}, {}, False),
        ({"context": {"lines": LINES}}, {"filters": ["shop.filters"]}, False),
    ],
)
def test_only_a_large_mail_of_plain_values_leaves_the_event_loop(options, settings, expected):
    assert suits_a_thread({"to": "zoe@example.com", **options}, Settings(**settings)) is expected
