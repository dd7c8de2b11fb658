-- The outbox is locked from here on, so nothing may read or rewrite all of its rows.

DROP FUNCTION courriel.upgrade_catch_up, courriel.upgrade_try_lock;
DROP TABLE courriel.upgrade_start, courriel.upgrade_copied;

ALTER TABLE courriel.recipients
    ADD FOREIGN KEY (outbox_id) REFERENCES courriel.outbox ON DELETE CASCADE NOT VALID;

ALTER TABLE courriel.outbox
    DROP recipients,
    DROP fates,
    ALTER lane DROP EXPRESSION,
    ADD mailing_list text,
    -- Set by the first claim. With the id, it is the mail's reference, which its events bring back.
    ADD token uuid,
    ADD refused_at timestamptz,  -- the last refusal in doubt
    ADD held_since timestamptz,  -- set while the mail is held; its state is queued or sending
    ADD held_domain text,  -- of the recipient that was refused
    ADD parked boolean NOT NULL DEFAULT false;  -- held, and not to be claimed until it is released

-- The lane is where a waiting row is claimed from. Lanes take turns, and each template has one for
-- first tries and one for repeats. A row during which two workers died gets a lane apart and runs
-- alone, so that it cannot make other rows fail with it. Rows of schema 1 keep their lane until
-- they change.
CREATE FUNCTION courriel.choose_lane() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.finished_at IS NOT NULL THEN
        NEW.held_since := NULL;
        NEW.parked := false;
    END IF;
    NEW.lane := CASE
        WHEN NEW.state NOT IN ('queued', 'retrying') THEN NULL
        WHEN NEW.parked THEN 'held '
            || hashtextextended(concat_ws(' ', NEW.sender, NEW.held_domain, NEW.name, NEW.cause), 0)
        WHEN NEW.lost_leases >= 2 THEN
            CASE NEW.kind WHEN 'mail' THEN 'suspect mail' ELSE 'suspect job ' || NEW.name END
        WHEN NEW.kind = 'job' THEN 'job ' || NEW.name
        WHEN NEW.state = 'retrying' OR NEW.held_since IS NOT NULL THEN 'mail again ' || NEW.name
        ELSE 'mail new ' || NEW.name
    END;
    RETURN NEW;
END $$;

CREATE TRIGGER choose_first_lane BEFORE INSERT ON courriel.outbox FOR EACH ROW
EXECUTE FUNCTION courriel.choose_lane();

-- A claim clears the lane itself, so a mail that is sent at its first try never fires this one.
CREATE TRIGGER choose_lane BEFORE UPDATE ON courriel.outbox FOR EACH ROW
WHEN (NEW.state = ANY ('{queued,retrying}') OR NEW.lane IS NOT NULL)
EXECUTE FUNCTION courriel.choose_lane();

-- A worker of schema 1 can no longer claim, sweep or show a sign of life.
ALTER TABLE courriel.outbox RENAME worker_id TO claimed_by;
ALTER TABLE courriel.workers
    ADD paused_since timestamptz,
    ADD schema_version integer NOT NULL DEFAULT 1,
    ADD CONSTRAINT upgrade_and_restart_this_worker CHECK (schema_version >= 2) NOT VALID;

-- But such a worker must still record the mails that it is sending, or they would be sent twice.
-- And an enqueue that waits for our lock is already inside the old function. Both write to these
-- two columns. A trigger moves what they write to `recipients`, so the columns are always empty,
-- and the next schema can drop them.
ALTER TABLE courriel.outbox
    ADD recipients text[] NOT NULL DEFAULT '{}',
    ADD fates jsonb NOT NULL DEFAULT '{}';

CREATE FUNCTION courriel.pass_on_recipients() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO courriel.recipients (outbox_id, position, address, in_envelope, fate, reply)
        SELECT NEW.id, * FROM courriel.recipient_rows(NEW.recipients, NEW.fates);
    ELSE
        UPDATE courriel.recipients
        SET fate = NEW.fates -> address ->> 'fate', reply = NEW.fates -> address ->> 'reply'
        WHERE outbox_id = NEW.id AND NEW.fates -> address IS NOT NULL;
    END IF;
    UPDATE courriel.outbox SET recipients = '{}', fates = '{}' WHERE id = NEW.id;
    RETURN NULL;
END $$;

CREATE TRIGGER pass_on_recipients AFTER INSERT OR UPDATE OF fates ON courriel.outbox FOR EACH ROW
WHEN (NEW.recipients <> '{}' OR NEW.fates <> '{}')
EXECUTE FUNCTION courriel.pass_on_recipients();

-- An enqueue inside the old function locks its key in the old table. This trigger locks it in the
-- new table too, so that old and new callers with the same key wait for each other.
CREATE FUNCTION courriel.lock_key_everywhere() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO courriel.keys AS k (environment, kind, name, key, period, review_at)
    SELECT environment, NEW.kind, NEW.name, NEW.key, '0', now()
    FROM unnest('{development,staging,production}'::text[]) AS environment
    ON CONFLICT (environment, kind, name, key) DO UPDATE SET period = k.period;
    RETURN NEW;
END $$;

CREATE TRIGGER lock_key_everywhere BEFORE INSERT ON courriel.idempotency_keys FOR EACH ROW
EXECUTE FUNCTION courriel.lock_key_everywhere();

-- A held row is parked, released for another try, or being sent. Each query below has its own
-- index. A range such as 'held' to 'hele' means "starts with", since LIKE can use an index only in
-- the C locale.
CREATE FUNCTION courriel.held_rows(wanted text) RETURNS SETOF courriel.outbox
LANGUAGE sql STABLE AS $$
    SELECT * FROM courriel.outbox WHERE environment = wanted AND lane >= 'held' AND lane < 'hele'
    UNION ALL
    SELECT * FROM courriel.outbox
    WHERE environment = wanted AND lane >= 'mail again' AND lane < 'mail agaio'
        AND held_since IS NOT NULL
    UNION ALL
    SELECT * FROM courriel.outbox
    WHERE state = 'sending' AND environment = wanted AND held_since IS NOT NULL
$$;
