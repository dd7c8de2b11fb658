-- name: groups
SELECT groups.*, last_error AS example_error
FROM (
    SELECT environment, cause, count(*), min(finished_at) AS first_at, max(finished_at) AS last_at,
        max(id) AS example_id
    FROM courriel.outbox WHERE state = 'failed'
    GROUP BY environment, cause ORDER BY count(*) DESC, cause LIMIT 100
) groups JOIN courriel.outbox ON id = example_id
ORDER BY count DESC, groups.cause

-- name: partly_refused
SELECT count(*), coalesce((array_agg(id ORDER BY id DESC))[1:5], '{}') FROM courriel.outbox
WHERE state = 'sent' AND id = ANY (ARRAY(
    -- Most belong to dead letters, which one pass over their index takes out.
    SELECT outbox_id FROM courriel.recipients WHERE refused AND NOT EXISTS (
        SELECT FROM courriel.outbox WHERE state = 'failed' AND id = outbox_id
    )
))

-- name: replayable
erased_at IS NULL AND (expires_at <= now()) IS NOT TRUE
    AND (idempotency_key IS NULL OR ({successor}) IS NULL)

-- name: plan
SELECT now(), count(*), count(*) FILTER (WHERE {replayable})
FROM courriel.outbox o
WHERE state = 'failed' AND {chosen}

-- name: candidates
SELECT id FROM courriel.outbox
WHERE state = 'failed' AND {chosen}
ORDER BY id

-- name: lock
-- The date also keeps a second click from replaying rows that have failed again meanwhile.
SELECT id FROM courriel.outbox o
WHERE id = ANY (%(ids)s::bigint[]) AND finished_at <= %(as_of)s AND state = 'failed' AND {replayable}
ORDER BY id FOR UPDATE

-- name: count_replayed
SELECT count(*) FROM courriel.actions WHERE action = 'resend' AND detail = %(detail)s
