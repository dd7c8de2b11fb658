-- The function that an app calls, and its guards.

-- The rows of `recipients` for an envelope, and for `{address: {"fate", "reply"}}`.
CREATE FUNCTION courriel.recipient_rows(envelope text[], fates jsonb)
RETURNS TABLE (place integer, address text, in_envelope boolean, fate text, reply text)
LANGUAGE sql IMMUTABLE AS $$
    SELECT place::integer, address, place <= cardinality(envelope),
        coalesce(fates -> address ->> 'fate', 'waiting'), fates -> address ->> 'reply'
    FROM unnest(envelope || ARRAY(SELECT jsonb_object_keys(fates - envelope)))
        WITH ORDINALITY AS everyone (address, place)
$$;

-- Until when a row keeps its idempotency key, or NULL if the key is free. The key holds while the
-- row waits to be sent, and for `period` after it finishes if any recipient got the mail.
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
-- PostgreSQL looks for a deadlock after a second, and may then abort any of the transactions, even
-- in a statement of the app's own. So this function looks ten times as often, and goes on without
-- the lock if it finds one. `pg_locks` does not show who holds a row lock. So each holder also
-- takes one of 64 shared advisory locks, which never wait, as a sign that others can see.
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

-- The guards and the inserts are in a function so that they make one statement. It is then atomic
-- even on a connection in autocommit, which is Django's default, and takes one round trip.
--
-- PostgreSQL keeps a plan that it made while a table was small, even as one long transaction fills
-- that table. Each call would then read all the earlier rows, so no plan may scan a whole table.
CREATE FUNCTION courriel.add_entry(given jsonb, body bytea, OUT row_id bigint, OUT outcome text)
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off AS $$
DECLARE
    -- Newer fields are read from `given`, since adding them to the type would block running calls.
    entry courriel.entry := jsonb_populate_record(NULL::courriel.entry, given);
    list text := given ->> 'mailing_list';
    recipient text;
    reason text;
    suppressed integer := 0;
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

    -- An app of schema 1 never sends this field, and would fail on the outcome 'suppressed'. For
    -- its mail, only the worker checks.
    IF given ? 'mailing_list' THEN
        FOREACH recipient IN ARRAY entry.recipients LOOP
            reason := courriel.suppression_reason(entry.environment, recipient, list);
            CONTINUE WHEN reason IS NULL;
            suppressed := suppressed + 1;
            entry.fates := entry.fates || jsonb_build_object(
                recipient, jsonb_build_object('fate', 'suppressed', 'reply', reason)
            );
            -- A suppressed address does not count against the rate limit. But the last address
            -- stays in the list, or the mail's copies would have no limit at all.
            IF cardinality(entry.limited) > 1 THEN
                entry.limited := array_remove(entry.limited, lower(recipient));
            END IF;
        END LOOP;
        IF suppressed = cardinality(entry.recipients) THEN
            outcome := 'suppressed';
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
        locale, message_id, own_message_id, sender, mailing_list, body, packed_size, other_terms
    ) VALUES (
        entry.kind, entry.name, entry.environment, entry.priority, moment, due,
        moment + entry.expires_in, entry.idempotency_key, entry.locale, entry.message_id,
        given @> '{"own_message_id": true}', entry.sender, list, body,
        (given ->> 'packed_size')::integer, (given ->> 'other_terms')::text[]
    ) RETURNING id INTO row_id;
    outcome := 'queued';

    -- The usual mail has one recipient and withholds no one, and this simpler statement is quicker.
    IF cardinality(entry.recipients) = 1 AND entry.fates = '{}' THEN
        INSERT INTO courriel.recipients (outbox_id, position, address, in_envelope)
        VALUES (row_id, 1, entry.recipients[1], true);
    ELSIF entry.recipients IS NOT NULL THEN
        INSERT INTO courriel.recipients (outbox_id, position, address, in_envelope, fate, reply)
        SELECT row_id, * FROM courriel.recipient_rows(entry.recipients, entry.fates);
    END IF;

    IF entry.terms IS NOT NULL THEN
        INSERT INTO courriel.search_terms SELECT unnest(entry.terms), row_id;
    END IF;

    IF given ? 'tags' THEN
        INSERT INTO courriel.tags SELECT row_id, * FROM jsonb_each_text(given -> 'tags');
    END IF;

    IF entry.idempotency_key IS NOT NULL THEN
        UPDATE courriel.keys
        SET outbox_id = row_id, period = entry.idempotency_window,
            review_at = due + entry.idempotency_window
        WHERE (environment, kind, name, key)
            = (entry.environment, entry.kind, entry.name, entry.idempotency_key);
    END IF;

    -- Transactions that NOTIFY commit one at a time, which is slow. So only the transaction that
    -- gets this lock notifies, and the worker that it wakes finds the others' rows too. The lock's
    -- number changes ten times a second, so that a long transaction does not silence the others for
    -- long. The setting keeps a transaction from taking more than one such lock.
    IF due = moment AND current_setting('courriel.notified', true) IS DISTINCT FROM 'yes'
        AND pg_try_advisory_xact_lock(1668248946, (date_part('second', moment) * 10)::integer)
    THEN
        PERFORM pg_notify('courriel', ''), set_config('courriel.notified', 'yes', true);
    END IF;
END $$;

-- What an app of schema 1 calls. It sends every address as a search term, but an address is now found
-- through `recipients`, unless PostgreSQL puts it in lower case in another way than the app did.
CREATE OR REPLACE FUNCTION courriel.enqueue(
    fields text, body bytea, OUT row_id bigint, OUT outcome text
) LANGUAGE plpgsql AS $$
DECLARE
    given jsonb := fields::jsonb;
    entry courriel.entry := jsonb_populate_record(NULL::courriel.entry, given);
    terms text[] := ARRAY(
        SELECT term FROM unnest(entry.terms) term
        WHERE term = lower(entry.idempotency_key) OR term NOT IN (
            SELECT lower(address COLLATE "C")
            FROM courriel.recipient_rows(entry.recipients, entry.fates)
        )
    );
BEGIN
    SELECT * INTO row_id, outcome
    FROM courriel.add_entry(given || jsonb_build_object('terms', terms), body);
END $$;

-- Adds one packed mail, or a chunk of a batch, and returns `[[id, outcome], ...]`. If a piece is
-- not in the database and its content was not passed, it stores nothing and returns NULL.
--
-- `chunk` is `{"pieces": [[digest, size], ...], "entries": [...]}`. An entry names its pieces by
-- their places in that list, from 1. `bodies` holds each mail's first headers and then its packed
-- body. `contents` is empty, or holds every piece in turn.
CREATE FUNCTION courriel.add_packed(chunk jsonb, bodies bytea, contents bytea) RETURNS text
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off AS $$
DECLARE
    item jsonb;
    start integer := 1;
    size integer;
    piece bigint;
    held bigint[] := '{}';
    files bigint[];
    receipt record;
    receipts text[] := '{}';
    pieces jsonb := chunk -> 'pieces';
    entries jsonb := chunk -> 'entries';
BEGIN
    FOR place IN 0 .. jsonb_array_length(pieces) - 1 LOOP
        item := pieces -> place;
        size := item -> 1;
        piece := courriel.hold_piece(decode(item ->> 0, 'hex'));
        IF piece IS NULL THEN
            IF contents = '' THEN
                RETURN NULL;
            END IF;
            INSERT INTO courriel.pieces (digest, data)
            VALUES (decode(item ->> 0, 'hex'), substring(contents FROM start FOR size))
            RETURNING id INTO piece;
            -- Its mail may yet turn out to be a duplicate or throttled, and leave the piece unused.
            INSERT INTO courriel.pieces_to_review VALUES (piece);
        END IF;
        held := held || piece;
        start := start + size;
    END LOOP;

    start := 1;
    FOR place IN 0 .. jsonb_array_length(entries) - 1 LOOP
        item := entries -> place;
        size := item -> 'head_bytes';
        receipt := courriel.add_entry(item, substring(bodies FROM start FOR size));
        start := start + size;
        size := item -> 'packed_bytes';
        IF receipt.outcome = 'queued' THEN
            files := '{}';
            FOR file IN 0 .. jsonb_array_length(item -> 'files') - 1 LOOP
                files := files || held[(item -> 'files' -> file)::integer];
            END LOOP;
            INSERT INTO courriel.packed_bodies (outbox_id, dictionary_id, file_ids, data) VALUES (
                receipt.row_id, held[(item -> 'dictionary')::integer], files,
                substring(bodies FROM start FOR size)
            );
            FOREACH piece IN ARRAY files LOOP
                INSERT INTO courriel.file_uses VALUES (piece, receipt.row_id);
            END LOOP;
        END IF;
        start := start + size;
        receipts := receipts || json_build_array(receipt.row_id, receipt.outcome)::text;
    END LOOP;
    RETURN '[' || array_to_string(receipts, ',') || ']';
END $$;
