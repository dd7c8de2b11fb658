"""A held mail, for tests that are not about how it came to be held."""

REPLY = "451 4.7.1 Rate limit for this destination"


def hold(outbox, row_id):
    outbox.conn.execute(
        """
        UPDATE courriel.outbox
        SET refused_at = now(), held_since = now(), held_domain = 'example.com', parked = true,
            last_error = %s, cause = '451 4.7.1'
        WHERE id = %s
        """,
        [REPLY, row_id],
    )
