-- name: record
-- The token keeps a worker that stalled past its lease from overwriting a newer attempt. Clearing
-- it makes this safe to run again when a commit's answer was lost. A row that is only handed back
-- keeps what is known of its last refusal. The `also_` queries below cost time even when they have
-- no rows to write, so each is put in only for a batch that needs it.
WITH recorded AS (
    UPDATE courriel.outbox o
    SET state = r.state,
        attempts_spent = o.attempts_spent + (r.state NOT IN ('queued', 'cancelled'))::integer,
        due_at = coalesce(now() + r.delay * interval '1 second', o.due_at),
        finished_at = CASE WHEN r.state IN ('sent', 'failed', 'cancelled') THEN now() END,
        last_error = coalesce(r.error, CASE WHEN r.state = 'queued' THEN o.last_error END),
        cause = coalesce(r.cause, CASE WHEN r.state = 'queued' THEN o.cause END),
        refused_at = coalesce(
            to_timestamp(r.refused_at), CASE WHEN r.state = 'queued' THEN o.refused_at END
        ),
        held_since = CASE WHEN r.state = 'queued' THEN
            coalesce(o.held_since, CASE WHEN r.is_held THEN to_timestamp(r.refused_at) END)
        END,
        held_domain = CASE WHEN r.is_held THEN r.held_domain
            WHEN r.state = 'queued' THEN o.held_domain END,
        parked = r.is_held IS TRUE,
        alert_pending = r.state = 'failed',
        lease_token = NULL,
        lease_until = NULL
    FROM json_to_recordset(%(results)s::json) AS r (
        id bigint, token uuid, state text, reply text, error text, cause text, fates jsonb,
        delay float8, seconds real, refused_at float8, is_held boolean, held_domain text,
        stand_in text, transport text, provider_ids text[]
    )
    WHERE o.id = r.id AND o.lease_token = r.token
    RETURNING r.id, r.state, r.seconds, r.reply, r.fates, r.stand_in, r.transport, r.provider_ids
) {also}
INSERT INTO courriel.attempts (outbox_id, outcome, seconds, worker, reply, fates, transport, provider_ids)
SELECT id, state, seconds, %(worker)s, reply, coalesce(fates, '{}'), transport, provider_ids
FROM recorded WHERE state NOT IN ('queued', 'cancelled');

-- name: also_provider_ids
, searchable AS (
    INSERT INTO courriel.search_terms
    SELECT lower(provider_id COLLATE "C"), id FROM recorded, unnest(provider_ids) provider_id
    ON CONFLICT DO NOTHING
)

-- name: also_fates
, fates AS (
    UPDATE courriel.recipients
    SET fate = fates -> address ->> 'fate', reply = fates -> address ->> 'reply'
    FROM recorded WHERE outbox_id = id AND fates ? address
)

-- name: also_stand_ins
, stand_ins AS (
    -- The address in this worker's redirect_to becomes a recipient the first time that it is tried.
    INSERT INTO courriel.recipients (outbox_id, position, address, in_envelope, fate, reply)
    SELECT id, last + 1, stand_in, false, fates -> stand_in ->> 'fate', fates -> stand_in ->> 'reply'
    FROM recorded, LATERAL (
        SELECT max(position) AS last, bool_or(address = stand_in) AS is_known
        FROM courriel.recipients WHERE outbox_id = id
    ) others
    WHERE stand_in IS NOT NULL AND NOT is_known
)
