-- name: cancel
UPDATE courriel.outbox
SET state = 'cancelled', finished_at = now(), worker_id = NULL, lease_token = NULL, lease_until = NULL
WHERE id = ANY (%(ids)s::bigint[])

-- name: reschedule
-- Never in the past, where it would count as overdue and ring the alarm.
UPDATE courriel.outbox
SET priority = %(priority)s, due_at = greatest(%(due_at)s, least(due_at, now()))
WHERE id = %(id)s

-- name: adopt
UPDATE courriel.outbox SET environment = %(ours)s
WHERE environment = %(theirs)s AND state IN ('queued', 'sending', 'retrying')
RETURNING id

-- name: heads
-- Only the first headers leave the database, so a batch of large mails takes little memory.
SELECT id, CASE kind WHEN 'mail' THEN substring(body FOR %(bytes)s) END
FROM courriel.outbox WHERE id = ANY (%(ids)s::bigint[])

-- name: requeue
-- A sent mail goes to everyone again. One that stopped halfway spares those who have it already.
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
    body = coalesce(new.head || substring(o.body FROM %(bytes)s + 1), o.body),
    fates = (
        SELECT coalesce(jsonb_object_agg(address, fate), '{}')
        FROM jsonb_each(o.fates) AS old (address, fate)
        WHERE address <> ALL (o.recipients) OR (fate ->> 'fate' = 'accepted' AND o.state <> 'sent')
    )
FROM new WHERE o.id = new.id

-- name: record
INSERT INTO courriel.actions (outbox_id, action, actor, detail)
SELECT unnest(%(ids)s::bigint[]), %(action)s, %(actor)s, %(detail)s

-- name: wake
NOTIFY courriel
