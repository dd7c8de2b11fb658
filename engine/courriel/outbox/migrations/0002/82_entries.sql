-- What a new entry needs of the outbox itself, which is now locked.

ALTER TABLE courriel.tags ADD FOREIGN KEY (outbox_id) REFERENCES courriel.outbox ON DELETE CASCADE;

-- True if the app chose the Message-ID. It may then be guessed or repeated, so it proves nothing.
ALTER TABLE courriel.outbox ADD own_message_id boolean NOT NULL DEFAULT false;

-- Search terms that are written nowhere else in the row's trail. They are listed here so that they
-- can be deleted with the row: its unsubscribe link's reference, and its Message-IDs from before a
-- resend.
ALTER TABLE courriel.outbox ADD other_terms text[];
