-- name: done_since
-- Whether this very request was done a moment ago, and whether anyone has resent the row.
SELECT
    bool_or(
        (action, actor, detail) IS NOT DISTINCT FROM (%(action)s, %(actor)s, %(detail)s::text)
        AND id = (SELECT max(id) FROM courriel.actions WHERE outbox_id = %(id)s)
        AND done_at > now() - interval '1 minute'
    ),
    bool_or(action = 'resend')
FROM courriel.actions WHERE outbox_id = %(id)s AND id > %(seen)s::bigint

-- name: successor
-- The row that has replaced the row `o`. A failure frees its idempotency key, so the app may have
-- enqueued the same mail again under that key.
SELECT max(later.id) FROM courriel.outbox later
WHERE later.id = ANY (ARRAY(
    SELECT outbox_id FROM courriel.search_terms
    WHERE term = lower(o.idempotency_key) AND outbox_id > o.id
    UNION ALL
    SELECT outbox_id FROM courriel.keys
    WHERE (environment, kind, name, key) = (o.environment, o.kind, o.name, o.idempotency_key)
        AND outbox_id <> o.id
))
    AND later.state <> 'cancelled'
    AND (later.environment, later.kind, later.name, later.idempotency_key)
        IS NOT DISTINCT FROM (o.environment, o.kind, o.name, o.idempotency_key)

-- name: cancel
UPDATE courriel.outbox
SET state = 'cancelled', finished_at = now(), claimed_by = NULL, lease_token = NULL,
    lease_until = NULL, held_since = NULL, parked = false
WHERE id = ANY (%(ids)s::bigint[])

-- name: set_priority
UPDATE courriel.outbox SET priority = %(priority)s WHERE id = %(id)s

-- name: set_due
-- The time never moves further into the past, where the row would count as overdue and ring the
-- alarm. A held mail is tried at its new time, and no longer counts as held if that is later.
UPDATE courriel.outbox
SET due_at = greatest(%(due_at)s, least(due_at, now())), parked = false,
    held_since = CASE WHEN %(due_at)s <= now() THEN held_since END
WHERE id = %(id)s

-- name: head_if_untried
-- A resend makes a new message, so only what happened after the last one counts.
SELECT substring(body FOR %(bytes)s), due_at
FROM courriel.outbox o, LATERAL (
    SELECT max(done_at) AS resent_at FROM courriel.actions
    WHERE outbox_id = o.id AND action = 'resend'
) last_resend
WHERE id = %(id)s AND kind = 'mail'
    AND attempts_spent = 0 AND lost_leases = 0 AND refused_at IS NULL
    AND NOT EXISTS (
        SELECT FROM courriel.attempts
        WHERE outbox_id = o.id AND finished_at > coalesce(resent_at, '-infinity')
    )
    AND NOT EXISTS (
        SELECT FROM courriel.recipients
        WHERE outbox_id = o.id AND (fate = 'deferred' OR fate = 'accepted' AND resent_at IS NULL)
    )

-- name: set_head
UPDATE courriel.outbox SET body = %(head)s || substring(body FROM %(bytes)s + 1) WHERE id = %(id)s

-- name: heads
-- Only the first headers leave the database, so a batch of large mails takes little memory.
SELECT id, CASE kind WHEN 'mail' THEN substring(body FOR %(bytes)s) END
FROM courriel.outbox WHERE id = ANY (%(ids)s::bigint[])

-- name: await_all
-- A sent mail goes to everyone again. One that stopped halfway spares those who have it already.
-- An address that a worker's redirect_to added is dropped, and added again if that still holds.
WITH again AS (
    SELECT outbox_id, position, in_envelope
    FROM courriel.recipients JOIN courriel.outbox ON id = outbox_id
    WHERE outbox_id = ANY (%(ids)s::bigint[]) AND (fate <> 'accepted' OR state = 'sent')
), redirected AS (
    DELETE FROM courriel.recipients r USING again
    WHERE (r.outbox_id, r.position) = (again.outbox_id, again.position)
        AND NOT again.in_envelope AND r.fate <> 'blocked'
)
UPDATE courriel.recipients r SET fate = 'waiting', reply = NULL FROM again
WHERE (r.outbox_id, r.position) = (again.outbox_id, again.position) AND again.in_envelope

-- name: await_one
-- Others who lack the mail must not get it now. They are marked as refused, so that they can be found.
WITH redirected AS (
    DELETE FROM courriel.recipients
    WHERE outbox_id = ANY (%(ids)s::bigint[]) AND NOT in_envelope AND fate <> 'blocked'
)
UPDATE courriel.recipients
SET fate = CASE address WHEN %(to)s THEN 'waiting' ELSE 'refused' END,
    reply = CASE WHEN address <> %(to)s THEN coalesce(reply, 'left out of a resend') END
WHERE outbox_id = ANY (%(ids)s::bigint[]) AND in_envelope
    AND (address = %(to)s OR fate IN ('waiting', 'deferred'))

-- name: requeue
-- The old Message-ID stays among the search terms, since a recipient may quote it.
WITH new AS (
    SELECT * FROM unnest(%(ids)s::bigint[], %(message_ids)s::text[], %(heads)s::bytea[])
        AS new (id, message_id, head)
), searchable AS (
    INSERT INTO courriel.search_terms
    SELECT lower(btrim(message_id, '<>')), id FROM new WHERE message_id IS NOT NULL
)
UPDATE courriel.outbox o
SET state = 'queued', due_at = now(), finished_at = NULL, attempts_spent = 0, lost_leases = 0,
    last_error = NULL, cause = NULL, alert_pending = false, message_id = new.message_id,
    refused_at = NULL, held_since = NULL, held_domain = NULL, parked = false,
    other_terms = array_remove(o.other_terms || lower(btrim(o.message_id, '<>')), NULL),
    body = coalesce(new.head || substring(o.body FROM %(bytes)s + 1), o.body)
FROM new WHERE o.id = new.id

-- name: record
INSERT INTO courriel.actions (outbox_id, action, actor, detail)
SELECT unnest(%(ids)s::bigint[]), %(action)s, %(actor)s, %(detail)s
