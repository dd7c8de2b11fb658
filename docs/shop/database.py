"""The shop's tables and courriel's live in one database, so one transaction covers both."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from psycopg import AsyncConnection
from psycopg.rows import namedtuple_row


@asynccontextmanager
async def transaction() -> AsyncIterator[AsyncConnection[Any]]:
    """Commits at the end of the block, or rolls back on an exception."""
    url = os.environ["COURRIEL_DATABASE_URL"]
    async with await AsyncConnection.connect(url, row_factory=namedtuple_row) as conn:
        yield conn


async def one(conn: AsyncConnection[Any], query: str, *values: object) -> Any:
    cursor = await conn.execute(query, values)
    return await cursor.fetchone()
