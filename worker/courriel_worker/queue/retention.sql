-- name: lock_old_rows
-- Each row comes with the texts that the app made its search terms from, the terms that were added
-- later, and whether it has terms that neither list gives.
-- A dead letter stays until its alert is out.
SELECT id,
    array_remove(
        ARRAY[message_id, idempotency_key]
            || ARRAY(SELECT address FROM courriel.recipients WHERE outbox_id = old.id),
        NULL
    ),
    other_terms || ARRAY(
        SELECT lower(provider_id COLLATE "C")
        FROM courriel.attempts, unnest(provider_ids) provider_id WHERE outbox_id = old.id
    ),
    kind = 'mail' AND coalesce(cardinality(other_terms), 0) < (
        SELECT count(*) FROM courriel.actions WHERE outbox_id = old.id AND action = 'resend'
    )
FROM unnest('{sent,failed,cancelled}'::text[]) AS finished (state), LATERAL (
    SELECT id, kind, message_id, idempotency_key, other_terms FROM courriel.outbox o
    WHERE state = finished.state AND environment = %(environment)s AND NOT alert_pending
        AND finished_at BETWEEN coalesce(%(done_until)s::timestamptz, '-infinity')
            AND now() - %(keep_rows)s
        AND (idempotency_key IS NULL OR NOT EXISTS (
            SELECT FROM courriel.keys
            WHERE (environment, kind, name, key) = (o.environment, o.kind, o.name, o.idempotency_key)
                AND outbox_id = o.id AND courriel.key_holds_until(outbox_id, period) > now()
            UNION ALL
            SELECT FROM courriel.idempotency_keys
            WHERE (kind, name, key) = (o.kind, o.name, o.idempotency_key)
                AND outbox_id = o.id AND held_until > now()
        ))
    ORDER BY finished_at LIMIT %(batch)s FOR UPDATE SKIP LOCKED
) old
LIMIT %(batch)s;

-- name: delete_rows
-- Foreign keys take the rest of the trail. A key that an app has locked is about to be used again.
WITH deleted AS (
    DELETE FROM courriel.outbox WHERE id = ANY (%(ids)s::bigint[])
    RETURNING id, environment, kind, name, idempotency_key
), keys AS (
    DELETE FROM courriel.keys WHERE ctid = ANY (ARRAY(
        SELECT place FROM deleted o, LATERAL (
            SELECT ctid AS place FROM courriel.keys
            WHERE (environment, kind, name, key) = (o.environment, o.kind, o.name, o.idempotency_key)
                AND outbox_id = o.id
            FOR UPDATE SKIP LOCKED
        ) lapsed
    ))
)
DELETE FROM courriel.search_terms t
USING unnest(%(terms)s::text[], %(owners)s::bigint[]) AS gone (term, outbox_id)
WHERE (t.term, t.outbox_id) = (gone.term, gone.outbox_id);

-- name: delete_unknown_terms
-- A resend under schema 1 kept no note of the Message-ID that it replaced. This reads every term.
DELETE FROM courriel.search_terms WHERE outbox_id = ANY (%(ids)s::bigint[]);
