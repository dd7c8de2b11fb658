-- name: counts
-- This is one statement, so that the total, its corrections and the rows are of the same moment.
-- A backlog can be large, and counting one state is quicker than grouping several.
SELECT 'queued', count(*) FROM courriel.outbox WHERE state = 'queued'
UNION ALL
SELECT state, count(*) FROM courriel.outbox
WHERE state IN ('sending', 'retrying', 'failed', 'cancelled') GROUP BY state
UNION ALL
-- With an upper bound too, the planner expects few rows, and so reads the index and not the table.
SELECT 'sent', total + (
    SELECT coalesce(sum(change), 0) FROM courriel.sent_corrections WHERE finished_at < until
) + (
    SELECT count(*) FROM courriel.outbox
    WHERE state = 'sent' AND finished_at BETWEEN until AND 'infinity'
)
FROM courriel.sent_total;

-- name: is_behind
SELECT count(*) = %(many)s FROM (
    SELECT FROM courriel.sent_corrections
    UNION ALL
    SELECT FROM courriel.outbox
    WHERE state = 'sent'
        AND finished_at BETWEEN (SELECT until FROM courriel.sent_total) AND now() - %(settled)s
    LIMIT %(many)s
) AS waiting;

-- name: lock_total
SELECT FROM courriel.sent_total FOR UPDATE SKIP LOCKED;

-- name: advance_total
-- A correction dated after `until` is dropped, because the total never included its row. One that is
-- not yet committed stays for later, and this still sees and counts the row that it will take off.
WITH corrections AS (
    DELETE FROM courriel.sent_corrections RETURNING *
), step AS MATERIALIZED (
    SELECT greatest(until, least(now() - %(settled)s, (
        SELECT finished_at FROM courriel.outbox WHERE state = 'sent' AND finished_at > until
        ORDER BY finished_at OFFSET %(most)s LIMIT 1
    ))) AS new_until
    FROM courriel.sent_total
)
UPDATE courriel.sent_total
SET until = new_until, total = total + (
    SELECT coalesce(sum(change), 0) FROM corrections WHERE finished_at < until
) + (
    SELECT count(*) FROM courriel.outbox
    WHERE state = 'sent' AND finished_at >= until AND finished_at < new_until
)
FROM step;
