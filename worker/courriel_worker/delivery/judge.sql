-- name: add_evidence
-- This is one statement, and it locks the scopes in order, so that workers neither deadlock nor lose
-- a count. Passes are written only for a while after a refusal, so healthy mail writes nothing.
INSERT INTO courriel.evidence AS e (environment, scope, passed_at, refused_at, refusals, allowance)
SELECT %(environment)s, scope, to_timestamp(passed_at), to_timestamp(refused_at), refusals, allowance
FROM json_to_recordset(%(news)s::json)
    AS news (scope text, passed_at float8, refused_at float8, refusals jsonb, allowance integer)
WHERE refused_at > 0 OR EXISTS (
    SELECT FROM courriel.evidence known
    WHERE (known.environment, known.scope) = (%(environment)s, news.scope)
        AND (known.refused_at > known.passed_at OR known.allowance < %(most_allowance)s)
)
ORDER BY scope
ON CONFLICT (environment, scope) DO UPDATE
SET passed_at = greatest(e.passed_at, excluded.passed_at),
    refused_at = greatest(e.refused_at, excluded.refused_at),
    refusals = (
        SELECT coalesce(jsonb_object_agg(key, value), '{}') FROM (
            SELECT * FROM jsonb_each(e.refusals || excluded.refusals)
            ORDER BY value DESC LIMIT %(kept)s
        ) newest
    ),
    allowance = least(
        %(most_allowance)s,
        excluded.allowance + CASE WHEN excluded.refusals = '{}' THEN greatest(e.allowance, 0) ELSE 0 END
    )
RETURNING scope, date_part('epoch', passed_at) AS passed_at,
    date_part('epoch', refused_at) AS refused_at, refusals, allowance;

-- name: read_evidence
SELECT scope, date_part('epoch', passed_at) AS passed_at,
    date_part('epoch', refused_at) AS refused_at, refusals, allowance
FROM courriel.evidence WHERE environment = %(environment)s AND scope = ANY (%(scopes)s::text[]);

-- name: holds
-- One row for each kind of held mail, with its lane and the fields of `HoldKind` and `Hold`. If there are
-- more kinds than the limit, those that were tried most recently are left for a later round. The
-- very last one tried for each cause is kept, since the time of the next probe depends on it.
SELECT * FROM (
    SELECT min(lane) FILTER (WHERE parked) AS lane,
        sender, held_domain AS domain, name AS template, cause,
        count(*) FILTER (WHERE parked) AS parked,
        count(*) FILTER (WHERE NOT parked) AS released,
        date_part('epoch', min(held_since)) AS held_since,
        date_part('epoch', coalesce(min(refused_at) FILTER (WHERE parked), now())) AS refused_at,
        coalesce(date_part('epoch', max(refused_at) FILTER (WHERE refused_at > held_since)), 0)
            AS repeated_at,
        count(*) FILTER (WHERE parked AND now() > last_try_at AND refused_at < last_try_at) AS overdue,
        max(priority) AS priority
    FROM courriel.held_rows(%(environment)s),
        LATERAL (SELECT held_since + %(longest_hold)s AS last_try_at) deadline
    WHERE due_at <= now()
    GROUP BY 2, 3, 4, 5
) kinds
ORDER BY released DESC,
    repeated_at = max(repeated_at) OVER (PARTITION BY cause) AND repeated_at > 0 DESC,
    repeated_at, priority DESC
LIMIT 10000;

-- name: release
UPDATE courriel.outbox SET parked = false
WHERE id = ANY (ARRAY(
    SELECT chosen.id
    FROM unnest(%(lanes)s::text[], %(counts)s::integer[]) AS wanted (lane, count), LATERAL (
        SELECT id FROM courriel.outbox
        WHERE environment = %(environment)s AND lane = wanted.lane AND due_at <= now()
        ORDER BY refused_at LIMIT wanted.count FOR UPDATE SKIP LOCKED
    ) chosen
))
RETURNING id;
