-- Copies what is stored, catches up with what has changed meanwhile, and then locks the outbox.

-- Any row that is written from here on has an xmin of at least this.
CREATE TABLE courriel.upgrade_start AS SELECT pg_snapshot_xmin(pg_current_snapshot())::xid AS horizon;
CREATE TABLE courriel.upgrade_copied (id bigint, version xid);
CREATE INDEX ON courriel.upgrade_copied (id);

INSERT INTO courriel.recipients (outbox_id, position, address, in_envelope, fate, reply)
SELECT id, each_one.* FROM courriel.outbox, courriel.recipient_rows(recipients, fates) each_one;

-- Each row is updated with its fate. If its page has room for that, no index has to change.
ALTER TABLE courriel.recipients ADD PRIMARY KEY (outbox_id, position), SET (fillfactor = 70);
-- Unless it includes the column of its expression, a search reads each of an address's rows too.
CREATE INDEX recipients_by_address ON courriel.recipients (lower(address COLLATE "C"), outbox_id)
    INCLUDE (address);
CREATE INDEX recipients_refused ON courriel.recipients (outbox_id) WHERE refused;

DELETE FROM courriel.search_terms t
USING courriel.recipients r JOIN courriel.outbox o ON o.id = r.outbox_id
WHERE (t.outbox_id, t.term) = (r.outbox_id, lower(r.address COLLATE "C"))
    AND t.term IS DISTINCT FROM lower(o.idempotency_key);

-- The key of a row that still waits now holds until that row is finished, even if it had lapsed.
INSERT INTO courriel.keys (environment, kind, name, key, outbox_id, period, review_at)
SELECT DISTINCT ON (o.environment, o.kind, o.name, o.idempotency_key)
    o.environment, o.kind, o.name, o.idempotency_key, o.id,
    coalesce(k.held_until - o.created_at, '24 hours'), o.due_at
FROM courriel.outbox o LEFT JOIN courriel.idempotency_keys k ON k.outbox_id = o.id
WHERE o.finished_at IS NULL AND o.idempotency_key IS NOT NULL
ORDER BY o.environment, o.kind, o.name, o.idempotency_key, o.id DESC;

-- Copies again the recipients of the rows that have changed since they were last copied. Only a row
-- that is unfinished, has just finished or was acted on by an operator can have changed, so the
-- older rows are not read.
CREATE FUNCTION courriel.upgrade_catch_up() RETURNS void
LANGUAGE plpgsql SET jit = off SET work_mem = '64MB' AS $$
DECLARE
    oldest integer := (SELECT age(horizon) FROM courriel.upgrade_start);
    ids bigint[];
BEGIN
    WITH changed AS (
        INSERT INTO courriel.upgrade_copied
        SELECT id, xmin FROM courriel.outbox o
        WHERE (
            state IN ('queued', 'sending', 'retrying')
            OR state IN ('sent', 'failed', 'cancelled') AND finished_at > now() - interval '1 minute'
            OR id = ANY (ARRAY(SELECT outbox_id FROM courriel.actions a WHERE age(a.xmin) <= oldest))
        ) AND age(xmin) <= oldest AND NOT EXISTS (
            SELECT FROM courriel.upgrade_copied c WHERE c.id = o.id AND c.version = o.xmin
        )
        RETURNING id
    ) SELECT array_agg(id) INTO ids FROM changed;

    DELETE FROM courriel.recipients WHERE outbox_id = ANY (ids);
    INSERT INTO courriel.recipients (outbox_id, position, address, in_envelope, fate, reply)
    SELECT id, each_one.* FROM courriel.outbox, courriel.recipient_rows(recipients, fates) each_one
    WHERE id = ANY (ids);
END $$;

-- While this waits for its lock, the app's enqueues wait behind it. So it gives up quickly to let
-- them pass, and is called again.
CREATE FUNCTION courriel.upgrade_try_lock() RETURNS boolean
LANGUAGE plpgsql SET lock_timeout = '600ms' AS $$
BEGIN
    LOCK courriel.outbox;
    SET LOCAL lock_timeout = '100ms';  -- until this function returns
    LOCK courriel.workers;
    LOCK courriel.attempts;
    LOCK courriel.idempotency_keys IN SHARE ROW EXCLUSIVE MODE;
    RETURN true;
EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
    RETURN false;
END $$;

DO $$
DECLARE
    deadline timestamptz;
BEGIN
    PERFORM courriel.upgrade_catch_up();
    deadline := clock_timestamp() + interval '2 minutes';
    LOOP
        PERFORM courriel.upgrade_catch_up();
        EXIT WHEN courriel.upgrade_try_lock();
        IF clock_timestamp() > deadline THEN
            RAISE 'another transaction has kept the outbox in use for two minutes'
                USING ERRCODE = 'lock_not_available',
                HINT = 'Let it end, as a backup or a batch will, and migrate again.';
        END IF;
        PERFORM pg_sleep(1);
    END LOOP;
    PERFORM courriel.upgrade_catch_up();
END $$;
