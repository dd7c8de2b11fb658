-- name: lock
-- No index tells which payloads and errors name the address, so this reads the whole table.
SELECT id, finished_at IS NOT NULL AS finished, kind = 'mail' AND NOT EXISTS (
    SELECT FROM courriel.recipients
    WHERE outbox_id = id AND in_envelope AND fate IN ('waiting', 'deferred')
        AND address !~ %(pattern)s
) AS alone
FROM courriel.outbox
WHERE id IN (
    SELECT outbox_id FROM courriel.search_terms WHERE term = %(term)s
    UNION
    SELECT outbox_id FROM courriel.recipients WHERE concat_ws(' ', address, reply) ~ %(pattern)s
    UNION
    SELECT outbox_id FROM courriel.attempts WHERE concat_ws(' ', reply, fates) ~ %(pattern)s
    UNION
    SELECT outbox_id FROM courriel.tags WHERE value ~ %(pattern)s
    UNION
    SELECT outbox_id FROM courriel.events WHERE detail ~ %(pattern)s
    UNION
    SELECT id FROM courriel.outbox
    WHERE concat_ws(
        ' ', last_error, idempotency_key, CASE kind WHEN 'job' THEN convert_from(body, 'UTF8') END
    ) ~ %(pattern)s
)
ORDER BY id FOR UPDATE

-- name: leave_envelope
-- The others still get the mail, whose headers name the person. So the address stays for now, and
-- a later run finds the mail by it.
UPDATE courriel.recipients
SET in_envelope = false, fate = CASE WHEN fate IN ('waiting', 'deferred') THEN 'blocked' ELSE fate END
WHERE outbox_id = ANY (%(ids)s::bigint[]) AND in_envelope AND address ~ %(pattern)s

-- name: erase_rows
WITH terms AS (
    DELETE FROM courriel.search_terms
    WHERE outbox_id = ANY (%(ids)s::bigint[]) AND term ~ %(in_key)s AND NOT EXISTS (
        SELECT FROM courriel.recipients other
        WHERE other.outbox_id = search_terms.outbox_id AND lower(address) = term
            AND address !~ %(pattern)s
    )
), recipients AS (
    UPDATE courriel.recipients
    SET address = regexp_replace(address, %(pattern)s, %(placeholder)s),
        reply = regexp_replace(reply, %(pattern)s, %(placeholder)s, 'g')
    WHERE outbox_id = ANY (%(ids)s::bigint[])
), attempts AS (
    UPDATE courriel.attempts
    SET reply = regexp_replace(reply, %(pattern)s, %(placeholder)s, 'g'),
        fates = regexp_replace(fates::text, %(pattern)s, %(placeholder)s, 'g')::jsonb
    WHERE outbox_id = ANY (%(ids)s::bigint[])
), events AS (
    -- What a server said may name the person in other ways too, so all of it goes.
    UPDATE courriel.events
    SET recipient = regexp_replace(recipient, %(pattern)s, %(placeholder)s),
        detail = CASE WHEN recipient !~ %(pattern)s
            THEN regexp_replace(detail, %(pattern)s, %(placeholder)s, 'g') END
    WHERE outbox_id = ANY (%(ids)s::bigint[])
), tags AS (
    -- Any of them may stand for the person, as `user=42` does.
    DELETE FROM courriel.tags WHERE outbox_id = ANY (%(ids)s::bigint[])
), actions AS (
    UPDATE courriel.actions SET detail = regexp_replace(detail, %(pattern)s, %(placeholder)s, 'g')
    WHERE outbox_id = ANY (%(ids)s::bigint[]) AND detail ~ %(pattern)s
)
UPDATE courriel.outbox
SET body = NULL, erased_at = coalesce(erased_at, now()),
    other_terms = ARRAY(SELECT term FROM unnest(other_terms) term WHERE term !~ %(in_key)s),
    idempotency_key = CASE WHEN idempotency_key !~ %(in_key)s THEN idempotency_key END,
    sender = regexp_replace(sender, %(pattern)s, %(placeholder)s, 'g'),
    last_error = regexp_replace(last_error, %(pattern)s, %(placeholder)s, 'g')
WHERE id = ANY (%(ids)s::bigint[])

-- name: erase_keys_and_limits
-- A call that was throttled leaves a key with no row.
WITH keys AS (
    DELETE FROM courriel.keys
    WHERE (outbox_id IS NULL OR outbox_id = ANY (%(ids)s::bigint[])) AND key ~ %(in_key)s
), keys_of_every_environment AS (
    DELETE FROM courriel.idempotency_keys
    WHERE (outbox_id IS NULL OR outbox_id = ANY (%(ids)s::bigint[])) AND key ~ %(in_key)s
), uses AS (
    DELETE FROM courriel.limit_uses WHERE address = %(term)s
)
DELETE FROM courriel.rate_limits WHERE address = %(term)s

-- name: erase_suppressions
-- The digest stays, so that someone who has unsubscribed or complained is not mailed again.
UPDATE courriel.suppressions
SET address = CASE WHEN digest <> theirs THEN address END,
    note = CASE digest WHEN theirs THEN ''
        ELSE regexp_replace(note, %(pattern)s, %(placeholder)s, 'g') END,
    lift_note = CASE WHEN digest <> theirs
        THEN regexp_replace(lift_note, %(pattern)s, %(placeholder)s, 'g') END
FROM courriel.address_digest(%(email)s) AS theirs
WHERE digest = theirs OR concat_ws(' ', note, lift_note) ~ %(pattern)s

-- name: erase_worker_notes
-- These can quote a reply. The evidence and the alerts hold only digests.
WITH faults AS (
    UPDATE courriel.faults SET detail = regexp_replace(detail, %(pattern)s, %(placeholder)s, 'g')
    WHERE detail ~ %(pattern)s
)
UPDATE courriel.workers
SET paused_reason = regexp_replace(paused_reason, %(pattern)s, %(placeholder)s, 'g')
WHERE paused_reason ~ %(pattern)s

-- name: drop_unused_pieces
-- This is done at once, since an attachment may be the person's own, and no worker may be running.
SELECT count(*) FROM courriel.drop_unused_pieces(NULL)
