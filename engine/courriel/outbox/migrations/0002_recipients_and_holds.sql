-- Recipients get a table, mail can be held, templates take turns, and keys and limits belong to an
-- environment.
--
-- The app and the workers of schema 1 run while this does. So all that takes time comes first and
-- blocks no one; the outbox is locked only at the end, for changes that rewrite no row.

DO $$ BEGIN
    IF current_setting('transaction_isolation') <> 'read committed'
        AND (SELECT applied_at < now() FROM courriel.migrations WHERE version = 1)
    THEN
        RAISE 'courriel''s upgrade needs READ COMMITTED, to see the mail that is enqueued meanwhile'
            USING HINT = 'Run `courriel migrate`.';
    END IF;
END $$;

-- This lets every reader and writer pass, and makes autovacuum give way now and not at the end.
LOCK courriel.outbox IN SHARE UPDATE EXCLUSIVE MODE;


-- New tables ------------------------------------------------------------------------------------

CREATE TABLE courriel.recipients (
    outbox_id bigint NOT NULL,
    position integer NOT NULL,  -- from 1: to, then cc, then bcc
    address text NOT NULL,
    -- False for an address that was withheld at enqueue, or that a worker's redirect_to added.
    in_envelope boolean NOT NULL,
    fate text NOT NULL DEFAULT 'waiting',
    reply text,
    -- Indexed in place of `fate`, so that recording an acceptance writes to no index.
    refused boolean GENERATED ALWAYS AS (fate = 'refused') STORED,
    CONSTRAINT fate_is_known CHECK (fate = ANY ('{waiting,accepted,deferred,refused,blocked}'))
);

-- Callers lock a key's row until they commit. `idempotency_keys` keeps those that were stored with
-- no environment, which hold in every one until they lapse.
CREATE TABLE courriel.keys (
    environment text NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    key text NOT NULL,
    outbox_id bigint,
    period interval NOT NULL,  -- how long it holds once its row is finished
    review_at timestamptz NOT NULL,  -- when a worker next asks whether it has lapsed
    PRIMARY KEY (environment, kind, name, key)
);
CREATE INDEX keys_to_review ON courriel.keys (review_at);

-- One row for each call that counts against a limit. The row of `rate_limits` is what callers
-- lock; the times that it holds were stored with no environment, and count in every one.
CREATE TABLE courriel.limit_uses (
    address text NOT NULL,  -- in lower case
    name text NOT NULL,
    environment text NOT NULL,
    enqueued_at timestamptz NOT NULL,
    held_until timestamptz NOT NULL,
    PRIMARY KEY (address, name, environment, enqueued_at)
);
CREATE INDEX limit_uses_to_forget ON courriel.limit_uses (held_until);

-- What the workers have seen lately, to tell whose fault a refusal is. A scope is all mail, one
-- sender or one cause. It has a row only from its first refusal in doubt.
CREATE TABLE courriel.evidence (
    environment text NOT NULL,
    scope text NOT NULL,
    passed_at timestamptz NOT NULL DEFAULT 'epoch',  -- when the last mail that passed began
    refused_at timestamptz NOT NULL,
    refusals jsonb NOT NULL DEFAULT '{}',  -- the last four, with their seconds since 1970
    allowance integer NOT NULL DEFAULT 0,
    PRIMARY KEY (environment, scope)
);
CREATE INDEX evidence_to_forget ON courriel.evidence (refused_at);

-- What goes wrong inside a worker, so that other processes can tell of it.
CREATE TABLE courriel.faults (
    environment text NOT NULL,
    name text NOT NULL,
    detail text NOT NULL,
    until timestamptz NOT NULL,
    PRIMARY KEY (environment, name)
);

-- Whoever may use the outbox may use these too, with no new GRANT.
DO $$
DECLARE
    given record;
BEGIN
    FOR given IN
        SELECT privilege_type,
            CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS grantee
        FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
        WHERE oid = 'courriel.outbox'::regclass
    LOOP
        EXECUTE 'GRANT ' || given.privilege_type || ' ON courriel.recipients, courriel.keys, '
            || 'courriel.limit_uses, courriel.evidence, courriel.faults TO ' || given.grantee;
    END LOOP;
END $$;


-- Enqueueing ------------------------------------------------------------------------------------

-- An app casts its entry to this. On an older schema the call then fails, where the function
-- would have passed over the fields that it does not know.
CREATE DOMAIN courriel.entry_for_schema_2 AS text;

-- The rows of `recipients` for an envelope, and for `{address: {"fate", "reply"}}`.
CREATE FUNCTION courriel.recipient_rows(envelope text[], fates jsonb)
RETURNS TABLE (place integer, address text, in_envelope boolean, fate text, reply text)
LANGUAGE sql IMMUTABLE AS $$
    SELECT place::integer, address, place <= cardinality(envelope),
        coalesce(fates -> address ->> 'fate', 'waiting'), fates -> address ->> 'reply'
    FROM unnest(envelope || ARRAY(SELECT jsonb_object_keys(fates - envelope)))
        WITH ORDINALITY AS everyone (address, place)
$$;

-- A key holds while its row waits, and for `period` after anyone has the mail. NULL: it is free.
CREATE FUNCTION courriel.key_holds_until(row_id bigint, period interval) RETURNS timestamptz
LANGUAGE plpgsql AS $$
BEGIN
    RETURN (
        SELECT coalesce(o.finished_at, greatest(o.due_at, clock_timestamp())) + period
        FROM courriel.outbox o
        WHERE o.id = row_id AND (
            o.state IN ('sending', 'sent')
            OR o.lane IS NOT NULL AND (o.expires_at <= clock_timestamp()) IS NOT TRUE
            OR EXISTS (SELECT FROM courriel.recipients WHERE outbox_id = row_id AND fate = 'accepted')
            OR EXISTS (SELECT FROM courriel.attempts WHERE outbox_id = row_id AND outcome = 'sent')
        )
    );
END $$;

CREATE OR REPLACE FUNCTION courriel.key_holder(entry courriel.entry) RETURNS bigint
LANGUAGE plpgsql AS $$
BEGIN
    RETURN (
        SELECT outbox_id FROM courriel.keys
        WHERE (environment, kind, name, key)
                = (entry.environment, entry.kind, entry.name, entry.idempotency_key)
            AND courriel.key_holds_until(outbox_id, period) > clock_timestamp()
        UNION ALL
        SELECT outbox_id FROM courriel.idempotency_keys
        WHERE (kind, name, key) = (entry.kind, entry.name, entry.idempotency_key)
            AND held_until > clock_timestamp()
            AND courriel.key_holds_until(outbox_id, '0') IS NOT NULL
        LIMIT 1
    );
END $$;

-- Waits for other callers that count against this limit, unless that would be a deadlock.
--
-- PostgreSQL looks for a deadlock after a second, and may then abort any party, even in a statement
-- of the app's own. So this looks ten times as often, and gives way. Row locks do not show who has
-- them: a holder says so with a shared advisory lock, one of 64, which never waits.
CREATE FUNCTION courriel.lock_limit(limited text, entry courriel.entry) RETURNS void
LANGUAGE plpgsql SET lock_timeout = '100ms' AS $$
DECLARE
    sign integer := hashtext(limited || ' ' || entry.name) & 63;
BEGIN
    LOOP
        BEGIN
            INSERT INTO courriel.rate_limits AS r (address, name, period, held_until)
            VALUES (limited, entry.name, entry.limit_period, clock_timestamp() + entry.limit_period)
            ON CONFLICT (address, name) DO UPDATE
            SET period = greatest(r.period, excluded.period),
                held_until = clock_timestamp() + greatest(r.period, excluded.period);
            PERFORM pg_advisory_xact_lock_shared(1668248947, sign);
            RETURN;
        EXCEPTION
            WHEN deadlock_detected THEN RETURN;
            WHEN lock_not_available THEN NULL;
        END;

        EXIT WHEN EXISTS (
            WITH RECURSIVE waits AS MATERIALIZED (
                SELECT pid, unnest(pg_blocking_pids(pid)) AS blocker FROM pg_locks WHERE NOT granted
            ), behind_us AS (
                SELECT pid FROM waits WHERE blocker = pg_backend_pid()
                UNION
                SELECT waits.pid FROM waits JOIN behind_us ON waits.blocker = behind_us.pid
            )
            SELECT FROM behind_us JOIN pg_locks USING (pid)
            WHERE (locktype, classid, objid) = ('advisory', 1668248947::oid, sign::oid)
        );
    END LOOP;
END $$;

-- Counts the entry against the limit of each of its addresses, or of none if one is spent.
CREATE OR REPLACE FUNCTION courriel.within_limit(entry courriel.entry) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    limited text;
    moment timestamptz;
BEGIN
    FOREACH limited IN ARRAY entry.limited LOOP
        PERFORM courriel.lock_limit(limited, entry);
    END LOOP;

    moment := clock_timestamp();
    FOREACH limited IN ARRAY entry.limited LOOP
        IF entry.limit_count <= (
            SELECT count(*) FROM (
                SELECT enqueued_at FROM courriel.limit_uses
                WHERE (address, name, environment) = (limited, entry.name, entry.environment)
                UNION ALL
                SELECT unnest(enqueued_at) FROM courriel.rate_limits
                WHERE (address, name) = (limited, entry.name)
            ) uses WHERE enqueued_at > moment - entry.limit_period
        ) THEN
            RETURN false;
        END IF;
    END LOOP;

    FOREACH limited IN ARRAY entry.limited LOOP
        INSERT INTO courriel.limit_uses (address, name, environment, enqueued_at, held_until)
        VALUES (limited, entry.name, entry.environment, moment, moment + greatest(
            entry.limit_period,
            (SELECT period FROM courriel.rate_limits WHERE (address, name) = (limited, entry.name))
        ))
        ON CONFLICT DO NOTHING;
    END LOOP;
    RETURN true;
END $$;

-- A function, so that the guards and the insert are one statement: atomic even on a connection in
-- autocommit, which is Django's default, and one round trip on every driver.
CREATE OR REPLACE FUNCTION courriel.enqueue(
    fields text, body bytea, OUT row_id bigint, OUT outcome text
) LANGUAGE plpgsql AS $$
DECLARE
    entry courriel.entry := json_populate_record(NULL::courriel.entry, fields::json);
    moment timestamptz := clock_timestamp();
    due timestamptz := greatest(moment, entry.due_at, moment + entry.delay);
BEGIN
    IF entry.idempotency_key IS NOT NULL THEN
        row_id := courriel.key_holder(entry);
        IF row_id IS NULL THEN
            -- Wait for any other caller with this key, then look again. Under stricter isolation
            -- the write raises PostgreSQL's retryable error, where a read would see a stale row.
            INSERT INTO courriel.keys AS k (environment, kind, name, key, period, review_at)
            VALUES (
                entry.environment, entry.kind, entry.name, entry.idempotency_key,
                entry.idempotency_window, due + entry.idempotency_window
            )
            ON CONFLICT (environment, kind, name, key) DO UPDATE SET period = k.period;
            row_id := courriel.key_holder(entry);
        END IF;
        IF row_id IS NOT NULL THEN
            outcome := 'duplicate';
            RETURN;
        END IF;
    END IF;

    IF entry.limited IS NOT NULL THEN
        IF NOT courriel.within_limit(entry) THEN
            outcome := 'throttled';
            RETURN;
        END IF;
    END IF;

    INSERT INTO courriel.outbox (
        kind, name, environment, priority, created_at, due_at, expires_at, idempotency_key,
        locale, message_id, sender, body
    ) VALUES (
        entry.kind, entry.name, entry.environment, entry.priority, moment, due,
        moment + entry.expires_in, entry.idempotency_key, entry.locale, entry.message_id,
        entry.sender, body
    ) RETURNING id INTO row_id;
    outcome := 'queued';

    IF entry.terms IS NOT NULL THEN
        -- An address is found through `recipients`, unless PostgreSQL lowers it in another way.
        WITH addressed AS (
            INSERT INTO courriel.recipients (outbox_id, position, address, in_envelope, fate, reply)
            SELECT row_id, * FROM courriel.recipient_rows(entry.recipients, entry.fates)
            RETURNING lower(address COLLATE "C") AS term
        )
        INSERT INTO courriel.search_terms
        SELECT term, row_id FROM unnest(entry.terms) term
        WHERE term NOT IN (SELECT * FROM addressed) OR term = lower(entry.idempotency_key);
    END IF;

    IF entry.idempotency_key IS NOT NULL THEN
        UPDATE courriel.keys
        SET outbox_id = row_id, period = entry.idempotency_window,
            review_at = due + entry.idempotency_window
        WHERE (environment, kind, name, key)
            = (entry.environment, entry.kind, entry.name, entry.idempotency_key);
    END IF;

    -- Transactions that NOTIFY commit one at a time. So only the one that gets this lock does, and
    -- the worker that it wakes finds the others' rows too. The lock changes ten times a second, so
    -- that a long transaction silences no one for long; the flag keeps that one to a single lock.
    IF due = moment AND current_setting('courriel.notified', true) IS DISTINCT FROM 'yes'
        AND pg_try_advisory_xact_lock(1668248946, (date_part('second', moment) * 10)::integer)
    THEN
        PERFORM pg_notify('courriel', ''), set_config('courriel.notified', 'yes', true);
    END IF;
END $$;


-- Copying what is stored ------------------------------------------------------------------------

-- Any row that is written from here on has an xmin of at least this.
CREATE TABLE courriel.upgrade_start AS SELECT pg_snapshot_xmin(pg_current_snapshot())::xid AS horizon;
CREATE TABLE courriel.upgrade_copied (id bigint, version xid);
CREATE INDEX ON courriel.upgrade_copied (id);

INSERT INTO courriel.recipients (outbox_id, position, address, in_envelope, fate, reply)
SELECT id, each_one.* FROM courriel.outbox, courriel.recipient_rows(recipients, fates) each_one;

-- Each row is written a second time, with its fate. With room on its page, no index changes.
ALTER TABLE courriel.recipients ADD PRIMARY KEY (outbox_id, position), SET (fillfactor = 50);
CREATE INDEX recipients_by_address ON courriel.recipients (lower(address COLLATE "C"), outbox_id);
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

-- Copies again the recipients of the rows that have changed since they were last copied. Such a row
-- is unfinished, or has just finished, or an operator has acted on it: so the history is not read.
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

-- While this waits for its lock, checkouts wait behind it. So it soon gives up and lets them pass.
CREATE FUNCTION courriel.upgrade_try_lock() RETURNS boolean
LANGUAGE plpgsql SET lock_timeout = '600ms' AS $$
BEGIN
    LOCK courriel.outbox;
    SET LOCAL lock_timeout = '100ms';  -- until this function returns
    LOCK courriel.workers;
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


-- With the outbox locked ------------------------------------------------------------------------

DROP FUNCTION courriel.upgrade_catch_up, courriel.upgrade_try_lock;
DROP TABLE courriel.upgrade_start, courriel.upgrade_copied;

ALTER TABLE courriel.recipients
    ADD FOREIGN KEY (outbox_id) REFERENCES courriel.outbox ON DELETE CASCADE NOT VALID;

ALTER TABLE courriel.outbox
    DROP recipients,
    DROP fates,
    ALTER lane DROP EXPRESSION,
    ADD refused_at timestamptz,  -- the last refusal in doubt
    ADD held_since timestamptz,  -- set while the mail is held; its state is queued or sending
    ADD held_domain text,  -- of the recipient that was refused
    ADD parked boolean NOT NULL DEFAULT false;  -- held, and not to be claimed until it is released

-- Where a waiting row is claimed from. Lanes take turns, so each template has one for first tries
-- and one for repeats. A row that saw two workers die waits apart and runs alone, so that it cannot
-- take its neighbours to the dead letters. Rows of schema 1 keep their lane until they change.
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

-- A claim clears the lane itself, so that a mail that is simply sent costs one call, at enqueue.
CREATE TRIGGER choose_lane BEFORE INSERT OR UPDATE ON courriel.outbox FOR EACH ROW
WHEN (NEW.state = ANY ('{queued,retrying}') OR NEW.lane IS NOT NULL)
EXECUTE FUNCTION courriel.choose_lane();

-- A worker of schema 1 can no longer claim, sweep or show a sign of life.
ALTER TABLE courriel.outbox RENAME worker_id TO claimed_by;
ALTER TABLE courriel.workers
    ADD paused_since timestamptz,
    ADD schema_version integer NOT NULL DEFAULT 1,
    ADD CONSTRAINT upgrade_and_restart_this_worker CHECK (schema_version >= 2) NOT VALID;

-- But it must record the mails that it has in hand, or they would be sent twice. And a checkout
-- that waits for our lock is already inside the old `enqueue`. Both write to these two columns,
-- which pass everything on and so are always empty. The next schema can drop them.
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

-- Such a checkout also locks its key in the old table. This makes it lock the new one too, so that
-- it and a caller of the new `enqueue` wait for each other.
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

-- A held row is parked, released for another try, or on the wire. Each has an index to be found by.
-- A range such as 'held' to 'hele' means "starts with", since LIKE is indexed only in the C locale.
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
