-- This needs the lock on the outbox, so it comes apart from its table.
ALTER TABLE courriel.events
    ADD FOREIGN KEY (outbox_id) REFERENCES courriel.outbox ON DELETE CASCADE NOT VALID;

-- A resend is a new copy with a new token, so that a late event tells which copy it is about.
ALTER TABLE courriel.outbox ADD earlier_tokens uuid[];  -- one for each resend
ALTER TABLE courriel.recipients ADD copy integer NOT NULL DEFAULT 0;  -- the last copy sent to them
