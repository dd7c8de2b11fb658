-- name: begin
-- Returns a row only to the worker that is first to see the problem.
INSERT INTO courriel.alerts (environment, name) VALUES (%(environment)s, %(name)s)
ON CONFLICT DO NOTHING
RETURNING name;

-- name: prolong
UPDATE courriel.alerts SET seen_at = now()
WHERE environment = %(environment)s AND name = %(name)s
RETURNING name;

-- name: clear
-- An alert ends only after a quiet spell, so that a relay that throttles in bursts makes one alert.
-- Each comes back with how long it lasted, and whether any mail was sent since it began.
DELETE FROM courriel.alerts
WHERE environment = %(environment)s AND name <> 'failed' AND seen_at < now() - %(quiet)s
RETURNING name, date_part('epoch', seen_at - raised_at), EXISTS (
    SELECT FROM courriel.outbox
    WHERE state = 'sent' AND finished_at > raised_at AND kind = 'mail'
        AND environment = %(environment)s
);

-- name: allow_dead_letters
DELETE FROM courriel.alerts
WHERE environment = %(environment)s AND name = 'failed' AND seen_at < now() - %(quiet)s;

-- name: has_dead_letters
SELECT id FROM courriel.outbox WHERE environment = %(environment)s AND alert_pending LIMIT 1;

-- name: take_dead_letters
WITH told AS (
    UPDATE courriel.outbox SET alert_pending = false
    WHERE id = ANY (ARRAY(
        SELECT id FROM courriel.outbox WHERE environment = %(environment)s AND alert_pending
        LIMIT 10000 FOR UPDATE SKIP LOCKED
    ))
    RETURNING id, name, cause
)
SELECT name, cause, count(*), min(id) FROM told GROUP BY 1, 2 ORDER BY 3 DESC, 4;
