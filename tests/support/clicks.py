"""A double click whose two requests both reach the server."""

import psycopg

from tests.support.waiting import wait_until

_HELD_BACK = "SELECT count(*) FROM pg_locks WHERE relation = %s::regclass AND NOT granted"


def double_click(button, database_url, table):
    """Holds back writes to the table, as a busy server does: that is when people click again."""
    box = button.bounding_box()
    with psycopg.connect(database_url) as conn:
        conn.execute(f"LOCK {table} IN EXCLUSIVE MODE")
        for clicks in (1, 2):
            button.page.mouse.click(box["x"] + 9, box["y"] + 9)
            wait_until(lambda n=clicks: conn.execute(_HELD_BACK, [table]).fetchone()[0] == n)
