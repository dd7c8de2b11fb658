-- name: search_for_heads
-- A head is the first row of one lane and priority. Rows are indexed by lane, priority and due
-- time, so this hops from head to head, and never reads the rows in between.
(
    SELECT lane, priority, due_at FROM courriel.outbox
    WHERE environment = %(environment)s AND lane >= %(first)s AND lane < %(end)s
    ORDER BY lane, priority, due_at LIMIT 1
)
UNION ALL
SELECT next.* FROM head, LATERAL (
    SELECT lane, priority, due_at FROM courriel.outbox
    WHERE environment = %(environment)s AND lane < %(end)s
        AND (lane, priority, due_at) > (head.lane, head.priority, 'infinity')
    ORDER BY lane, priority, due_at LIMIT 1
) next

-- name: heads_at_bookmarks
SELECT next.*
FROM unnest(%(lanes)s::text[], %(priorities)s::integer[], %(bookmarks)s::float8[])
    AS known (lane, priority, bookmark), LATERAL (
    SELECT lane, priority, due_at FROM courriel.outbox
    WHERE environment = %(environment)s AND lane = known.lane AND priority = known.priority
        AND due_at >= to_timestamp(known.bookmark)
    ORDER BY due_at LIMIT 1
) next

-- name: survey
-- The index's own counter, read before and after, tells how many entries the search went through.
-- A bookmark stays a second in the past, since a row is committed a little after it falls due.
WITH RECURSIVE head AS ({heads})
SELECT pg_stat_get_xact_tuples_returned('courriel.outbox_waiting'::regclass),
    (
        SELECT coalesce(json_agg(json_build_array(
            lane, priority, date_part('epoch', least(due_at, now() - interval '1 second'))
        )), '[]') FROM head
    ),
    pg_stat_get_xact_tuples_returned('courriel.outbox_waiting'::regclass),
    date_part('epoch', now() - interval '1 second');

-- name: choose
-- The lanes of one priority share the claim. They take turns, starting with the one after the lane
-- that was served last. One of the next two queries completes this one.
WITH RECURSIVE head AS ({heads}), due AS (
    SELECT *, 1 + (%(count)s::integer - 1) / count(*) OVER (PARTITION BY priority) AS share,
        date_part('epoch', least(due_at, now() - interval '1 second')) AS bookmark
    FROM head WHERE due_at <= now() AND (%(only)s::text[] IS NULL OR lane = ANY (%(only)s::text[]))
), locked AS MATERIALIZED (
    SELECT id, lane, priority, share, turn, bookmark
    FROM due, unnest(ARRAY(
        SELECT id FROM courriel.outbox
        WHERE environment = %(environment)s AND lane = due.lane AND priority = due.priority
            AND due_at BETWEEN due.due_at AND now()
        ORDER BY due_at LIMIT due.share FOR UPDATE SKIP LOCKED
    )) WITH ORDINALITY AS oldest (id, turn)
), chosen AS (
    SELECT id, lane, bookmark, row_number() OVER (
        ORDER BY priority DESC, turn, lane <= %(last_served)s, lane
    ) AS place
    FROM locked
    -- A lane that filled its share may hold more, and those come before any lower priority.
    WHERE (priority < (SELECT max(priority) FROM locked WHERE turn = share)) IS NOT TRUE
    ORDER BY place LIMIT %(count)s::integer
)

-- name: take_jobs
-- The columns that follow `bookmark` are fields of `Claim`. A large body is read when its turn
-- comes, so that memory does not grow with the claims.
UPDATE courriel.outbox o
SET state = 'sending', lane = NULL, claimed_by = %(worker_id)s, lease_token = %(token)s::uuid,
    lease_until = now() + %(lease)s
FROM chosen WHERE o.id = chosen.id
RETURNING place, chosen.lane, o.priority, bookmark, o.id, name, attempts_spent + 1 AS attempt,
    CASE WHEN octet_length(body) <= 262144 THEN body END AS body;

-- name: take_mails
-- The same, with all that only a mail has.
UPDATE courriel.outbox o
SET state = 'sending', lane = NULL, claimed_by = %(worker_id)s, lease_token = %(token)s::uuid,
    lease_until = now() + %(lease)s, token = coalesce(o.token, gen_random_uuid())
FROM chosen LEFT JOIN LATERAL (
    SELECT array_agg(address) FILTER (WHERE in_envelope) AS envelope,
        json_object_agg(address, json_build_object('fate', fate, 'reply', reply))
            FILTER (WHERE fate IN ('accepted', 'refused', 'suppressed')) AS settled,
        -- This quick look in the index spares most addresses the call to `suppression_reason`.
        array_agg(address) FILTER (WHERE (
            SELECT in_envelope AND fate IN ('waiting', 'deferred', 'blocked') FROM courriel.suppressions
            WHERE digest = courriel.address_digest(ordered.address) AND lifted_at IS NULL LIMIT 1
        )) AS listed
    FROM (SELECT * FROM courriel.recipients WHERE outbox_id = chosen.id ORDER BY position) ordered
) recipients ON true
WHERE o.id = chosen.id
RETURNING place, chosen.lane, o.priority, bookmark, o.id, name, attempts_spent + 1 AS attempt,
    sender, coalesce(envelope, '{}') AS recipients, settled,
    date_part('epoch', expires_at - now()) AS expires_in,
    cause, date_part('epoch', refused_at) AS refused_at,
    date_part('epoch', held_since) AS held_since, held_domain,
    attempts_spent + lost_leases > 0 AS may_be_a_repeat,
    o.id || '-' || replace(o.token::text, '-', '') AS reference,
    CASE WHEN listed IS NOT NULL THEN (
        SELECT json_strip_nulls(json_object_agg(
            address, courriel.suppression_reason(o.environment, address, o.mailing_list)
        )) FROM unnest(listed) address
    ) END AS suppressed,
    CASE WHEN octet_length(body) + coalesce(packed_size, 0) <= 262144 THEN body END AS body,
    CASE WHEN octet_length(body) + packed_size <= 262144 THEN
        coalesce((SELECT data FROM courriel.packed_bodies WHERE outbox_id = o.id), '')
    END AS packed;

-- name: read_body
SELECT body, CASE WHEN packed_size IS NOT NULL THEN
    coalesce((SELECT data FROM courriel.packed_bodies WHERE outbox_id = id), '')
END
FROM courriel.outbox WHERE id = %(id)s AND lease_token = %(token)s::uuid;

-- name: renew
-- It skips a row that is being recorded or swept: waiting for one could deadlock.
UPDATE courriel.outbox SET lease_until = now() + %(lease)s
WHERE id = ANY (ARRAY(
    SELECT o.id
    FROM unnest(%(ids)s::bigint[], %(tokens)s::uuid[]) AS mine (id, token)
    JOIN courriel.outbox o ON o.id = mine.id AND o.lease_token = mine.token
    FOR UPDATE OF o SKIP LOCKED
))
RETURNING id, lease_token::text;

-- name: has_work
-- This is one statement, so that a row which changes state meanwhile cannot escape all three tests.
-- The range from 'mail' to 'maim' holds the lanes that start with 'mail'.
SELECT EXISTS (
    SELECT FROM courriel.outbox
    WHERE environment = %(environment)s AND lane >= 'mail' AND lane < 'maim' AND due_at <= now()
        AND %(sends_mail)s
) OR EXISTS (
    SELECT FROM courriel.outbox
    WHERE environment = %(environment)s AND lane = ANY (%(named)s::text[]) AND due_at <= now()
) OR EXISTS (
    SELECT FROM courriel.outbox
    WHERE state = 'sending' AND environment = %(environment)s AND claimed_by = %(worker_id)s
        AND id <> ALL (%(unrecordable)s::bigint[])
);
