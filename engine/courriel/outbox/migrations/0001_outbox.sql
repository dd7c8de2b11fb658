CREATE SCHEMA IF NOT EXISTS courriel;

CREATE TABLE courriel.migrations (
    version integer PRIMARY KEY,
    applied_at timestamptz NOT NULL DEFAULT now()
);

-- One row for each mail or job, from enqueue to audit trail.
CREATE TABLE courriel.outbox (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind text NOT NULL,
    name text NOT NULL,  -- the template or the topic
    environment text NOT NULL,
    state text NOT NULL DEFAULT 'queued',
    priority integer NOT NULL DEFAULT 0,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    due_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    expires_at timestamptz,
    finished_at timestamptz,
    idempotency_key text,

    locale text,
    message_id text,
    sender text,
    recipients text[] NOT NULL DEFAULT '{}',
    -- {address: {"fate": "accepted" | "deferred" | "refused" | "blocked", "reply": text}}
    fates jsonb NOT NULL DEFAULT '{}',
    body bytea,  -- a mail's final bytes, or a job's payload as JSON
    erased_at timestamptz,

    attempts_spent integer NOT NULL DEFAULT 0,
    lost_leases integer NOT NULL DEFAULT 0,
    last_error text,
    cause text,  -- the last error in a few words and with no address, to group dead letters by
    alert_pending boolean NOT NULL DEFAULT false,

    worker_id uuid,
    lease_token uuid,
    lease_until timestamptz,

    -- Where a waiting row is claimed from. Claims name this column and not `state`, so that stale
    -- statistics cannot lead the planner to another index. A row that saw two workers die waits
    -- apart and runs alone, so that it cannot take its neighbours to the dead letters.
    lane text GENERATED ALWAYS AS (
        CASE WHEN state IN ('queued', 'retrying') THEN
            CASE WHEN lost_leases >= 2 THEN 'suspect ' ELSE '' END
            || CASE kind WHEN 'mail' THEN 'mail' ELSE 'job ' || name END
        END
    ) STORED,

    CONSTRAINT kind_is_known CHECK (kind = ANY ('{mail,job}')),
    CONSTRAINT state_is_known
        CHECK (state = ANY ('{queued,sending,retrying,sent,failed,cancelled}')),
    CONSTRAINT leased_while_sending CHECK ((state = 'sending') = (lease_until IS NOT NULL)),
    CONSTRAINT dated_when_finished
        CHECK ((state = ANY ('{sent,failed,cancelled}')) = (finished_at IS NOT NULL)),
    CONSTRAINT body_until_erased CHECK ((body IS NULL) = (erased_at IS NOT NULL)),
    CONSTRAINT erased_only_when_finished CHECK (erased_at IS NULL OR finished_at IS NOT NULL)
) WITH (
    -- Claims step over dead index entries until a vacuum, and counts need a fresh visibility map.
    autovacuum_vacuum_scale_factor = 0.01,
    autovacuum_vacuum_insert_scale_factor = 0.01
);

-- lz4 stores a mail three times faster than the default, but not every server is built with it.
DO $$ BEGIN
    ALTER TABLE courriel.outbox ALTER body SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;

CREATE INDEX outbox_waiting ON courriel.outbox (environment, lane, priority, due_at)
    WHERE lane IS NOT NULL;
CREATE INDEX outbox_by_state ON courriel.outbox (state, id);
CREATE INDEX outbox_by_name ON courriel.outbox (name, id);
CREATE INDEX outbox_by_date ON courriel.outbox (created_at);
CREATE INDEX outbox_finished ON courriel.outbox (state, finished_at) WHERE finished_at IS NOT NULL;
CREATE INDEX outbox_to_erase ON courriel.outbox (environment, finished_at)
    WHERE finished_at IS NOT NULL AND erased_at IS NULL;
CREATE INDEX outbox_to_expire ON courriel.outbox (environment, expires_at)
    WHERE expires_at IS NOT NULL AND erased_at IS NULL;
CREATE INDEX outbox_dead ON courriel.outbox (environment, cause) INCLUDE (finished_at, id)
    WHERE state = 'failed';
CREATE INDEX outbox_to_alert ON courriel.outbox (environment) WHERE alert_pending;

-- Recipients, Message-IDs (without <>) and idempotency keys, in lower case. They are kept apart
-- because each change of state writes to every index of the outbox.
CREATE TABLE courriel.search_terms (
    term text COLLATE "C" NOT NULL,
    outbox_id bigint NOT NULL,
    PRIMARY KEY (term, outbox_id)
);

CREATE TABLE courriel.attempts (
    outbox_id bigint NOT NULL REFERENCES courriel.outbox ON DELETE CASCADE,
    id bigint GENERATED ALWAYS AS IDENTITY,
    outcome text NOT NULL,
    finished_at timestamptz NOT NULL DEFAULT now(),
    seconds real,
    worker text,  -- host:pid
    reply text,  -- the relay's last word, or the handler's error
    fates jsonb NOT NULL DEFAULT '{}',  -- of the recipients that this attempt tried
    PRIMARY KEY (outbox_id, id),
    CONSTRAINT outcome_is_known CHECK (outcome = ANY ('{sent,retrying,failed,lost}'))
);

-- What operators did, and who.
CREATE TABLE courriel.actions (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    outbox_id bigint REFERENCES courriel.outbox ON DELETE CASCADE,
    action text NOT NULL,
    actor text NOT NULL,
    detail text,
    done_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX actions_by_row ON courriel.actions (outbox_id, id);

CREATE TABLE courriel.workers (
    id uuid PRIMARY KEY,
    name text NOT NULL,  -- host:pid
    environment text NOT NULL,
    sends_mail boolean NOT NULL DEFAULT true,
    topics text[] NOT NULL DEFAULT '{}',
    started_at timestamptz NOT NULL DEFAULT now(),
    seen_at timestamptz NOT NULL DEFAULT now(),
    paused_reason text
);

-- One row for each alert that rings. The worker that adds or removes it is the one that tells.
CREATE TABLE courriel.alerts (
    environment text NOT NULL,
    name text NOT NULL,
    raised_at timestamptz NOT NULL DEFAULT now(),
    seen_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (environment, name)
);

-- Callers lock rows of the next two tables until they commit, and never a row of the outbox, so an
-- app's slow transaction cannot hold up a worker.
CREATE TABLE courriel.idempotency_keys (
    kind text NOT NULL,
    name text NOT NULL,
    key text NOT NULL,
    outbox_id bigint,
    held_until timestamptz NOT NULL,
    PRIMARY KEY (kind, name, key)
);
CREATE INDEX idempotency_keys_to_forget ON courriel.idempotency_keys (held_until);

CREATE TABLE courriel.rate_limits (
    address text NOT NULL,  -- in lower case
    name text NOT NULL,
    period interval NOT NULL,  -- the longest that a caller has asked for
    enqueued_at timestamptz[] NOT NULL DEFAULT '{}',
    held_until timestamptz NOT NULL,
    PRIMARY KEY (address, name)
);
CREATE INDEX rate_limits_to_forget ON courriel.rate_limits (held_until);

CREATE TYPE courriel.entry AS (
    kind text, name text, environment text, priority integer,
    due_at timestamptz, delay interval, expires_in interval,
    idempotency_key text, idempotency_window interval,
    limited text[], limit_count integer, limit_period interval,
    locale text, message_id text, sender text, recipients text[], fates jsonb, terms text[]
);

CREATE FUNCTION courriel.key_holder(entry courriel.entry) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    RETURN (
        SELECT o.id
        FROM courriel.idempotency_keys k JOIN courriel.outbox o ON o.id = k.outbox_id
        WHERE (k.kind, k.name, k.key) = (entry.kind, entry.name, entry.idempotency_key)
            AND k.held_until > clock_timestamp()
            AND o.state NOT IN ('failed', 'cancelled')
            AND (o.lane IS NOT NULL AND o.expires_at <= clock_timestamp()) IS NOT TRUE
    );
END $$;

-- Counts the entry against the limit of each of its addresses, or of none if one is spent.
CREATE FUNCTION courriel.within_limit(entry courriel.entry) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    -- In order, so that two callers cannot deadlock.
    INSERT INTO courriel.rate_limits AS r (address, name, period, held_until)
    SELECT address, entry.name, entry.limit_period, now()
    FROM unnest(entry.limited) address ORDER BY address
    ON CONFLICT (address, name) DO UPDATE SET period = greatest(r.period, excluded.period);

    PERFORM FROM courriel.rate_limits r, unnest(r.enqueued_at) moment
    WHERE r.address = ANY (entry.limited) AND r.name = entry.name
        AND moment > clock_timestamp() - entry.limit_period
    GROUP BY r.address HAVING count(*) >= entry.limit_count;
    IF FOUND THEN
        RETURN false;
    END IF;

    UPDATE courriel.rate_limits r
    SET held_until = clock_timestamp() + r.period,
        enqueued_at = clock_timestamp() || ARRAY(
            SELECT moment FROM unnest(r.enqueued_at) moment
            WHERE moment > clock_timestamp() - r.period
        )
    WHERE r.address = ANY (entry.limited) AND r.name = entry.name;
    RETURN true;
END $$;

-- A function, so that the guards and the insert are one statement: atomic even on a connection in
-- autocommit, which is Django's default, and one round trip on every driver.
CREATE FUNCTION courriel.enqueue(fields text, body bytea, OUT row_id bigint, OUT outcome text)
LANGUAGE plpgsql AS $$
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
            INSERT INTO courriel.idempotency_keys AS k (kind, name, key, held_until)
            VALUES (entry.kind, entry.name, entry.idempotency_key, moment)
            ON CONFLICT (kind, name, key) DO UPDATE SET held_until = k.held_until;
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
        locale, message_id, sender, recipients, fates, body
    ) VALUES (
        entry.kind, entry.name, entry.environment, entry.priority, moment, due,
        moment + entry.expires_in, entry.idempotency_key, entry.locale, entry.message_id,
        entry.sender, coalesce(entry.recipients, '{}'), coalesce(entry.fates, '{}'), body
    ) RETURNING id INTO row_id;
    outcome := 'queued';

    IF entry.terms IS NOT NULL THEN
        INSERT INTO courriel.search_terms SELECT unnest(entry.terms), row_id;
    END IF;

    IF entry.idempotency_key IS NOT NULL THEN
        UPDATE courriel.idempotency_keys k
        SET outbox_id = row_id, held_until = clock_timestamp() + entry.idempotency_window
        WHERE (k.kind, k.name, k.key) = (entry.kind, entry.name, entry.idempotency_key);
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
