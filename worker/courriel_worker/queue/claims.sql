-- name: claim
-- Rows are indexed by priority, then due time. Hopping from one priority to the next, instead of
-- scanning in that order, never reads the rows that are scheduled for later.
WITH RECURSIVE level AS (
    SELECT l.lane, (
        SELECT max(priority) FROM courriel.outbox
        WHERE environment = %(environment)s AND lane = l.lane
    ) AS priority
    FROM unnest(%(lanes)s::text[]) AS l (lane)
    UNION ALL
    SELECT level.lane, (
        SELECT max(priority) FROM courriel.outbox
        WHERE environment = %(environment)s AND lane = level.lane AND priority < level.priority
    )
    FROM level WHERE level.priority IS NOT NULL
), chosen AS (
    SELECT due.id
    FROM level, LATERAL (
        SELECT id, due_at FROM courriel.outbox
        WHERE environment = %(environment)s AND lane = level.lane AND priority = level.priority
            AND due_at <= now() AND id <> ALL (%(set_aside)s::bigint[])
        ORDER BY due_at {direction}
        -- A limit that the planner cannot see makes it prefer the index's order to a sort.
        LIMIT (SELECT %(count)s::integer)
        FOR UPDATE SKIP LOCKED
    ) due
    ORDER BY level.priority DESC, due.due_at {direction}
    LIMIT %(count)s::integer
), claimed AS (
    UPDATE courriel.outbox
    SET state = 'sending', worker_id = %(worker_id)s, lease_token = %(token)s::uuid,
        lease_until = now() + %(lease)s
    WHERE id = ANY (ARRAY(SELECT id FROM chosen))
    RETURNING *
)
SELECT id, name, attempts_spent + 1, sender, recipients, nullif(fates, '{}'),
    date_part('epoch', expires_at - now()),
    -- A large body is read when its turn comes, so that memory does not grow with the claims.
    CASE WHEN octet_length(body) <= 262144 THEN body END
FROM claimed
ORDER BY priority DESC, due_at;

-- name: read_body
SELECT body FROM courriel.outbox WHERE id = %(id)s AND lease_token = %(token)s::uuid;

-- name: renew
-- It skips a row that is being recorded or swept: waiting for one could deadlock.
UPDATE courriel.outbox SET lease_until = now() + %(lease)s
WHERE id = ANY (ARRAY(
    SELECT o.id
    FROM unnest(%(ids)s::bigint[], %(tokens)s::uuid[]) AS held (id, token)
    JOIN courriel.outbox o ON o.id = held.id AND o.lease_token = held.token
    FOR UPDATE OF o SKIP LOCKED
))
RETURNING id, lease_token::text;

-- name: has_work
-- One snapshot, so that a row cannot slip between the two questions.
SELECT EXISTS (
    SELECT FROM courriel.outbox
    WHERE environment = %(environment)s AND lane = ANY (%(lanes)s::text[]) AND due_at <= now()
) OR EXISTS (
    SELECT FROM courriel.outbox
    WHERE state = 'sending' AND environment = %(environment)s
        AND worker_id = %(worker_id)s
);
