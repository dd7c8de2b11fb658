-- name: counts
-- One pass: over the index or, while a vacuum is due, over the table.
SELECT state, count(*) FROM courriel.outbox GROUP BY state;

-- name: oldest_due
-- Hops through the index, to the first row of each environment, lane and priority. A mail in hand
-- counts too: while the relay is down the oldest one is claimed again and again.
WITH RECURSIVE head AS (
    (
        SELECT environment, lane, priority, due_at FROM courriel.outbox WHERE lane IS NOT NULL
        ORDER BY environment, lane, priority, due_at LIMIT 1
    )
    UNION ALL
    SELECT next.* FROM head, LATERAL (
        SELECT o.environment, o.lane, o.priority, o.due_at FROM courriel.outbox o
        WHERE o.lane IS NOT NULL
            AND (o.environment, o.lane, o.priority, o.due_at)
                > (head.environment, head.lane, head.priority, 'infinity')
        ORDER BY o.environment, o.lane, o.priority, o.due_at LIMIT 1
    ) next
), due AS (
    SELECT environment, substring(lane FROM '^(?:suspect )?job (.*)') AS topic, due_at
    FROM head WHERE due_at <= now()
    UNION ALL
    SELECT environment, CASE kind WHEN 'job' THEN name END, due_at FROM courriel.outbox
    WHERE state = 'sending' AND (kind = 'mail' OR lease_until < now())
)
SELECT environment, topic, date_part('epoch', now() - min(due_at)) FROM due GROUP BY 1, 2;

-- name: count_stranded
SELECT (
    SELECT count(*) FROM courriel.outbox
    WHERE environment = %(environment)s AND lane IS NOT NULL AND due_at <= now()
) + (
    SELECT count(*) FROM courriel.outbox WHERE state = 'sending' AND environment = %(environment)s
);

-- name: living_workers
SELECT name, environment, sends_mail, topics, started_at, seen_at, paused_reason
FROM courriel.workers
WHERE seen_at > now() - interval '15 seconds'
ORDER BY started_at;
