-- name: oldest_due
-- Hops through the index, to the first row of each lane and priority. A mail in hand counts too:
-- while the relay is down the oldest one is claimed again and again. `held` covers the parked rows,
-- whose lanes come first.
WITH RECURSIVE head AS (
    SELECT first.* FROM unnest(%(environments)s::text[]) wanted, LATERAL (
        SELECT environment, lane, priority, due_at FROM courriel.outbox
        WHERE environment = wanted AND lane >= 'job' ORDER BY lane, priority, due_at LIMIT 1
    ) first
    UNION ALL
    SELECT next.* FROM head, LATERAL (
        SELECT environment, lane, priority, due_at FROM courriel.outbox
        WHERE environment = head.environment AND lane IS NOT NULL
            AND (lane, priority, due_at) > (head.lane, head.priority, 'infinity')
        ORDER BY lane, priority, due_at LIMIT 1
    ) next
), due AS (
    SELECT environment, substring(lane FROM '^(?:suspect )?job (.*)') AS topic, due_at
    FROM head WHERE due_at <= now()
    UNION ALL
    SELECT environment, CASE kind WHEN 'job' THEN name END, due_at FROM courriel.outbox
    WHERE state = 'sending' AND (kind = 'mail' OR lease_until < now())
)
SELECT environment, topic, date_part('epoch', now() - min(due_at)) FROM due GROUP BY 1, 2;

-- name: held
-- One row for each cause. A few senders and domains are enough to tell whether the mails share one.
WITH alike AS (
    SELECT environment, cause, sender, held_domain AS domain, count(*), min(due_at) AS due_at,
        min(held_since) AS first_at, max(held_since) AS last_at, max(refused_at) AS refused_at,
        max(id) AS example_id
    FROM unnest(%(environments)s::text[]) wanted, courriel.held_rows(wanted)
    WHERE due_at <= now()
    GROUP BY 1, 2, 3, 4
), causes AS (
    SELECT environment, cause, sum(count)::bigint AS count, max(example_id) AS example_id,
        now() - min(due_at) AS waited, now() - min(first_at) AS lasted,
        max(refused_at) AS refused_at,
        (array_agg(DISTINCT sender))[1:4] AS senders,
        (array_agg(DISTINCT domain) FILTER (WHERE domain IS NOT NULL))[1:4] AS domains,
        (array_agg(DISTINCT domain) FILTER (
            WHERE domain IS NOT NULL AND last_at > coalesce(passed_at, 'epoch')
        ))[1:2] AS new_domains
    FROM alike LEFT JOIN (
        SELECT environment, passed_at FROM courriel.evidence WHERE scope = %(all_mail)s
            AND environment = ANY (%(environments)s::text[])
    ) evidence USING (environment)
    GROUP BY 1, 2
)
SELECT environment, cause, (SELECT last_error FROM courriel.outbox WHERE id = example_id), count,
    date_part('epoch', waited), date_part('epoch', lasted), senders,
    coalesce(domains, '{}'), coalesce(new_domains, '{}'), EXISTS (
        SELECT FROM courriel.evidence e
        WHERE (e.environment, e.scope) = (causes.environment, %(cause_prefix)s || cause)
            AND e.passed_at > causes.refused_at
    )
FROM causes ORDER BY count DESC, cause;

-- name: latest_outcomes
-- The last twenty of each kind in the past hour, if there are twenty among the last few hundred.
WITH latest AS (
    SELECT finished.* FROM unnest('{sent,failed}'::text[]) wanted, LATERAL (
        SELECT environment, kind, state, cause, last_error, finished_at FROM courriel.outbox
        WHERE state = wanted AND finished_at > now() - interval '1 hour'
        ORDER BY finished_at DESC LIMIT 200
    ) finished
    UNION ALL (
        SELECT environment, kind, state, cause, last_error,
            (SELECT max(finished_at) FROM courriel.attempts WHERE outbox_id = o.id)
        FROM courriel.outbox o WHERE state BETWEEN 'retrying' AND 'retrying'
        ORDER BY state DESC, id DESC LIMIT 200
    )
)
SELECT environment, kind, state, cause, last_error FROM (
    SELECT *, row_number() OVER (PARTITION BY environment, kind ORDER BY finished_at DESC) AS place
    FROM latest WHERE finished_at IS NOT NULL
) ranked WHERE place <= 20 ORDER BY place;

-- name: count_stranded
SELECT (
    SELECT count(*) FROM courriel.outbox
    WHERE environment = %(environment)s AND lane IS NOT NULL AND due_at <= now()
) + (
    SELECT count(*) FROM courriel.outbox WHERE state = 'sending' AND environment = %(environment)s
);

-- name: living_workers
SELECT name, environment, sends_mail, topics, started_at, seen_at, paused_reason,
    date_part('epoch', now() - paused_since)
FROM courriel.workers
WHERE seen_at > now() - interval '15 seconds'
ORDER BY started_at;

-- name: faults
SELECT name, detail FROM courriel.faults WHERE until > now() ORDER BY name, environment;
