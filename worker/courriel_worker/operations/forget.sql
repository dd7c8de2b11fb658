-- name: lock
-- No index tells which payloads and errors name the address, so this reads the whole table.
SELECT id, finished_at IS NOT NULL AS finished, kind = 'mail' AND NOT EXISTS (
    SELECT FROM unnest(recipients) other
    WHERE other !~ %(pattern)s AND coalesce(fates -> other ->> 'fate', 'deferred') = 'deferred'
) AS alone
FROM courriel.outbox
WHERE id IN (
    SELECT outbox_id FROM courriel.search_terms WHERE term = %(term)s
    UNION
    SELECT outbox_id FROM courriel.attempts WHERE reply ~ %(pattern)s
    UNION
    SELECT id FROM courriel.outbox
    WHERE concat_ws(
        ' ', last_error, idempotency_key, CASE kind WHEN 'job' THEN convert_from(body, 'UTF8') END
    ) ~ %(pattern)s
)
ORDER BY id FOR UPDATE

-- name: leave_envelope
-- The others still get the mail, whose headers name the person. A later run finds it by its term.
UPDATE courriel.outbox
SET recipients = ARRAY(SELECT other FROM unnest(recipients) other WHERE other !~ %(pattern)s)
WHERE id = ANY (%(ids)s::bigint[])

-- name: erase
WITH terms AS (
    DELETE FROM courriel.search_terms
    WHERE outbox_id = ANY (%(ids)s::bigint[]) AND term ~ %(in_key)s AND NOT EXISTS (
        SELECT FROM courriel.outbox, unnest(recipients) other
        WHERE id = outbox_id AND lower(other) = term AND other !~ %(pattern)s
    )
), keys AS (
    DELETE FROM courriel.idempotency_keys
    WHERE outbox_id = ANY (%(ids)s::bigint[]) AND key ~ %(in_key)s
), limits AS (
    DELETE FROM courriel.rate_limits WHERE address = %(term)s
), attempts AS (
    UPDATE courriel.attempts
    SET reply = regexp_replace(reply, %(pattern)s, %(placeholder)s, 'g'),
        fates = regexp_replace(fates::text, %(pattern)s, %(placeholder)s, 'g')::jsonb
    WHERE outbox_id = ANY (%(ids)s::bigint[])
)
UPDATE courriel.outbox
SET body = NULL, erased_at = coalesce(erased_at, now()),
    idempotency_key = CASE WHEN idempotency_key !~ %(in_key)s THEN idempotency_key END,
    sender = regexp_replace(sender, %(pattern)s, %(placeholder)s, 'g'),
    last_error = regexp_replace(last_error, %(pattern)s, %(placeholder)s, 'g'),
    fates = regexp_replace(fates::text, %(pattern)s, %(placeholder)s, 'g')::jsonb,
    recipients = ARRAY(
        SELECT regexp_replace(address, %(pattern)s, %(placeholder)s) FROM unnest(recipients) address
    )
WHERE id = ANY (%(ids)s::bigint[])
