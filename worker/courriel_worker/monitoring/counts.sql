-- name: counts
-- One statement, so that the total, its corrections and the newer rows are of the same moment.
-- With an upper bound too, the planner expects few rows, and so reads the index and not the table.
SELECT state, count(*) FROM courriel.outbox
WHERE state IN ('queued', 'sending', 'retrying', 'failed', 'cancelled') GROUP BY state
UNION ALL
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
-- A correction of a later date is dropped, since its row is counted here or later, as it now is.
-- One that is not yet committed stays, and this still counts the row that it will take off.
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
