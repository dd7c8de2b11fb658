-- name: find
-- The search terms also hold values that an app chose, so each hit is checked against its source.
-- A mail is found by its reference, by the provider's id or by its Message-ID. Each of these also
-- tells which copy is meant: 0 for the original, 1 for the first resend, and so on.
-- OFFSET 0 keeps each lookup on its index: the planner cannot tell how long the batch is.
SELECT CAST(coalesce(
    json_agg(json_build_array(place, mail.id, mail.copy, addressed, subject)), '[]'
) AS text)
FROM json_to_recordset(CAST(%(wanted)s AS json)) AS wanted (
    place integer, needs_subject boolean, id bigint, token uuid, provider_id text, message_id text,
    looks_ours boolean, stamps text[]
), LATERAL (
    SELECT o.id, array_position(o.earlier_tokens || o.token, wanted.token) - 1 AS copy
    FROM courriel.outbox o
    WHERE o.id = wanted.id AND wanted.token = ANY (o.earlier_tokens || o.token)
    UNION ALL
    SELECT a.outbox_id, (
        SELECT count(*) FROM courriel.actions
        WHERE outbox_id = a.outbox_id AND action = 'resend' AND done_at < a.finished_at
    )
    FROM courriel.search_terms t JOIN courriel.attempts a USING (outbox_id)
    WHERE t.term = lower(wanted.provider_id COLLATE "C")
        AND wanted.provider_id = ANY (a.provider_ids)
    UNION ALL
    SELECT o.id, CASE WHEN lower(btrim(o.message_id, '<>')) = wanted.message_id
        THEN coalesce(cardinality(o.earlier_tokens), 0) ELSE 0 END
    FROM (
        SELECT outbox_id FROM courriel.search_terms WHERE term = wanted.message_id COLLATE "C"
        ORDER BY outbox_id DESC LIMIT 100
    ) t JOIN courriel.outbox o ON o.id = t.outbox_id
    WHERE CASE WHEN o.own_message_id
        -- A Message-ID that the app wrote may be guessed. So the report must also quote the value
        -- of the idempotency header, which is random and comes right after Date.
        THEN substring(
            encode(substring(o.body FOR 2000), 'escape') FROM '\nDate:[^\n]*\n[^:]+:\s*(\w+)'
        ) = ANY (wanted.stamps)
        ELSE looks_ours AND wanted.message_id IS DISTINCT FROM lower(o.idempotency_key COLLATE "C")
            AND NOT EXISTS (
                SELECT FROM courriel.recipients
                WHERE outbox_id = o.id AND lower(address) = wanted.message_id
            )
    END
    LIMIT 1
) named, LATERAL (
    SELECT o.id, named.copy, CASE WHEN needs_subject THEN substring(o.body FOR 16384) END AS head
    FROM courriel.outbox o WHERE o.id = named.id AND o.environment = %(environment)s
    OFFSET 0
) mail, LATERAL (
    SELECT json_object_agg(address, position) AS addressed FROM courriel.recipients
    WHERE outbox_id = mail.id AND fate NOT IN ('blocked', 'suppressed')
) recipients,
    -- These bytes spell a line break and "Subject:".
    encode(substring(head FROM position('\x0a5375626a6563743a' IN head) FOR 2000), 'hex') AS subject
WHERE addressed IS NOT NULL

-- name: store
-- Only an event that is new can suppress, so a replay brings back nothing that was lifted.
-- Rows are written in the order of their key, so that two batches cannot deadlock.
WITH given AS (
    SELECT DISTINCT ON (outbox_id, position, fingerprint) event.*, mail.*
    FROM json_to_recordset(CAST(%(events)s AS json)) AS event (
        outbox_id bigint, position integer, copy integer, fingerprint uuid, type text,
        occurred_at timestamptz, detail text, nonce text, may_suppress boolean
    ), LATERAL (
        SELECT address, mailing_list, created_at,
            CASE WHEN event.copy < r.copy THEN created_at ELSE finished_at END AS left_at
        FROM courriel.outbox o JOIN courriel.recipients r ON r.outbox_id = o.id
        WHERE o.id = event.outbox_id AND r.position = event.position
        OFFSET 0
    ) mail
    ORDER BY outbox_id, position, fingerprint
), stored AS (
    INSERT INTO courriel.events (
        outbox_id, position, copy, fingerprint, type, recipient, occurred_at, provider, detail, nonce
    )
    SELECT outbox_id, position, copy, fingerprint, type, address,
        -- A time that cannot be true is replaced with the current one.
        CASE WHEN occurred_at BETWEEN '2000-01-01' AND now() + interval '1 day' THEN occurred_at
            ELSE now() END,
        %(provider)s, detail, nonce
    FROM given
    ON CONFLICT DO NOTHING
    RETURNING outbox_id, position, fingerprint
)
SELECT (SELECT count(*) FROM stored), CASE WHEN count(*) > 0 THEN courriel.suppress(
    %(environment)s, %(provider)s, array_agg(type), array_agg(address), NULL,
    array_agg(CASE type WHEN 'unsubscribed' THEN mailing_list END), array_agg(left(detail, 500)),
    array_agg(outbox_id), array_agg(greatest(coalesce(occurred_at, now()), created_at))
) END
FROM given
-- IS TRUE makes this a hash lookup. As a join, it could be planned to take quadratic time.
WHERE ((outbox_id, position, fingerprint) IN (SELECT * FROM stored)) IS TRUE
    AND may_suppress AND CASE type
        WHEN 'complained' THEN true
        WHEN 'unsubscribed' THEN mailing_list IS NOT NULL
        -- A mail that left before the operator lifted a bounce says nothing of the address since.
        WHEN 'bounced' THEN NOT EXISTS (
            SELECT FROM courriel.suppressions s
            WHERE s.digest = courriel.address_digest(given.address) AND s.lifted_at >= left_at
                AND s.environment = %(environment)s AND s.reason = 'bounced'
        )
    END

-- name: on_their_way
-- The references of the mails that each unmatched event may turn out to be about. The second part
-- finds one whose id was recorded just after `find` looked for it.
WITH wanted AS (
    SELECT * FROM json_to_recordset(CAST(%(wanted)s AS json))
        AS wanted (place integer, provider_id text, address text)
), candidates AS (
    SELECT place, o.id, o.token
    FROM courriel.outbox o JOIN courriel.recipients r ON r.outbox_id = o.id
        JOIN wanted ON wanted.address = lower(r.address)
    WHERE o.state = 'sending' AND o.environment = %(environment)s AND o.kind = 'mail'
    UNION
    SELECT place, mail.* FROM wanted, LATERAL (
        SELECT o.id, o.token
        FROM courriel.search_terms t JOIN courriel.attempts a USING (outbox_id)
            JOIN courriel.outbox o ON o.id = a.outbox_id
        WHERE t.term = lower(wanted.provider_id COLLATE "C")
            AND wanted.provider_id = ANY (a.provider_ids)
        LIMIT 1
    ) mail
)
SELECT CAST(coalesce(
    json_agg(json_build_array(place, id || '-' || replace(CAST(token AS text), '-', ''))), '[]'
) AS text)
FROM candidates WHERE token IS NOT NULL

-- name: set_aside
WITH added AS (
    INSERT INTO courriel.early_events (environment, outbox_id, provider, provider_id, event)
    SELECT %(environment)s, outbox_id, %(provider)s, provider_id, event
    FROM json_to_recordset(CAST(%(early)s AS json))
        AS early (outbox_id bigint, provider_id text, event json)
    RETURNING 1
)
SELECT count(*) FROM added

-- name: take_early
-- Once a mail's attempt is recorded, its provider id is known. Of the events that were set aside
-- for it, those with that id are returned, and the others are dropped.
WITH taken AS (
    DELETE FROM courriel.early_events e
    WHERE environment = %(environment)s AND NOT EXISTS (
        SELECT FROM courriel.outbox o WHERE o.id = e.outbox_id AND o.state = 'sending'
    )
    RETURNING *
)
SELECT provider, json_agg(event) FROM taken
WHERE EXISTS (
    SELECT FROM courriel.attempts a
    WHERE a.outbox_id = taken.outbox_id AND taken.provider_id = ANY (a.provider_ids)
)
GROUP BY provider

-- name: begin_copy
WITH mails AS (
    UPDATE courriel.outbox SET earlier_tokens = earlier_tokens || token, token = NULL
    WHERE id = ANY (%(ids)s::bigint[]) AND kind = 'mail'
    RETURNING id, cardinality(earlier_tokens) AS copy
)
UPDATE courriel.recipients r SET copy = mails.copy FROM mails
WHERE r.outbox_id = mails.id AND r.fate = 'waiting'
