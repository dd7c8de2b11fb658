-- name: record
-- The token keeps a worker that stalled past its lease from overwriting a newer attempt. Clearing
-- it makes this safe to run again when a commit's answer was lost.
WITH recorded AS (
    UPDATE courriel.outbox o
    SET state = r.state,
        attempts_spent = o.attempts_spent + (r.state <> 'queued')::integer,
        due_at = coalesce(now() + r.delay * interval '1 second', o.due_at),
        finished_at = CASE WHEN r.state IN ('sent', 'failed') THEN now() END,
        fates = o.fates || r.fates,
        last_error = coalesce(r.error, CASE WHEN r.state = 'queued' THEN o.last_error END),
        cause = r.cause,
        alert_pending = r.state = 'failed',
        lease_token = NULL,
        lease_until = NULL
    FROM json_to_recordset(%(results)s::json) AS r (
        id bigint, token uuid, state text, reply text, error text, cause text, fates jsonb,
        delay float8, seconds real
    )
    WHERE o.id = r.id AND o.lease_token = r.token
    RETURNING r.id, r.state, r.seconds, r.reply, r.fates
)
INSERT INTO courriel.attempts (outbox_id, outcome, seconds, worker, reply, fates)
SELECT id, state, seconds, %(worker)s, reply, fates FROM recorded WHERE state <> 'queued';
