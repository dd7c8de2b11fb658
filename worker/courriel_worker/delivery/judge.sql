-- name: add_evidence
-- One statement, in the order of the scopes, so that workers neither deadlock nor lose a count.
-- A pass is written only where a refusal is newer than the last one: healthy mail writes nothing.
INSERT INTO courriel.evidence AS e (environment, scope, passed_at, refused_at, refusals)
SELECT %(environment)s, scope, to_timestamp(passed_at), to_timestamp(refused_at), refusals
FROM json_to_recordset(%(news)s::json)
    AS news (scope text, passed_at float8, refused_at float8, refusals jsonb)
WHERE refused_at > 0 OR EXISTS (
    SELECT FROM courriel.evidence known
    WHERE (known.environment, known.scope) = (%(environment)s, news.scope)
        AND known.refused_at > known.passed_at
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
    )
RETURNING scope, date_part('epoch', passed_at), date_part('epoch', refused_at), refusals;

-- name: read_evidence
SELECT scope, date_part('epoch', passed_at), date_part('epoch', refused_at), refusals
FROM courriel.evidence WHERE environment = %(environment)s AND scope = ANY (%(scopes)s::text[]);

-- name: holds
-- Past the limit, those that were tried last wait for a later round.
SELECT sender, held_domain, name, cause,
    min(lane) FILTER (WHERE parked),
    count(*) FILTER (WHERE parked),
    count(*) FILTER (WHERE NOT parked),
    count(*) FILTER (WHERE parked AND now() > last_try_at AND refused_at < last_try_at),
    date_part('epoch', min(held_since)),
    date_part('epoch', coalesce(min(refused_at) FILTER (WHERE parked), now())),
    coalesce(date_part('epoch', max(refused_at) FILTER (WHERE refused_at > held_since)), 0) AS repeated
FROM courriel.held_rows(%(environment)s),
    LATERAL (SELECT held_since + %(longest_hold)s AS last_try_at) deadline
WHERE due_at <= now()
GROUP BY 1, 2, 3, 4
ORDER BY bool_or(NOT parked) DESC, repeated LIMIT 10000;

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
