"""Create the tables, and two accounts."""

import os
from pathlib import Path

import psycopg
from accounts import hash_password

from courriel.outbox.schema import migrate

with psycopg.connect(os.environ["COURRIEL_DATABASE_URL"]) as conn:
    migrate(conn)
    conn.execute(Path("schema.sql").read_bytes())
    conn.cursor().executemany(
        "INSERT INTO users VALUES (DEFAULT, %s, %s, %s, %s, %s) ON CONFLICT DO NOTHING",
        [
            ("zoe@example.com", "Zoé", "fr", False, hash_password("tea")),
            ("staff@example.com", "Sam", "en", True, hash_password("tea")),
        ],
    )
