-- name: move_rows
UPDATE courriel.outbox SET environment = %(ours)s
WHERE environment = %(theirs)s AND state IN ('queued', 'sending', 'retrying')
RETURNING id

-- name: move_keys
-- A key moves with its row, unless a row of this environment already holds it.
WITH theirs AS (
    DELETE FROM courriel.keys
    WHERE environment = %(theirs)s AND outbox_id IN (SELECT unnest(%(ids)s::bigint[]))
    RETURNING *
)
INSERT INTO courriel.keys AS ours (environment, kind, name, key, outbox_id, period, review_at)
SELECT %(ours)s, kind, name, key, outbox_id, period, review_at FROM theirs ORDER BY kind, name, key
ON CONFLICT (environment, kind, name, key) DO UPDATE
SET outbox_id = excluded.outbox_id, period = excluded.period, review_at = excluded.review_at
WHERE (courriel.key_holds_until(ours.outbox_id, ours.period) > clock_timestamp()) IS NOT TRUE

-- name: duplicates
-- Had these been enqueued here, their key would have stopped them.
SELECT o.id
FROM courriel.outbox o JOIN courriel.keys k
    ON (k.environment, k.kind, k.name, k.key) = (o.environment, o.kind, o.name, o.idempotency_key)
WHERE o.id IN (SELECT unnest(%(ids)s::bigint[])) AND o.state <> 'sending' AND k.outbox_id <> o.id
    AND courriel.key_holds_until(k.outbox_id, k.period) > clock_timestamp()
ORDER BY o.id
