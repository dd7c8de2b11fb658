-- name: count_sent
-- A step is counted a minute after its end, when its last results are surely committed. Workers
-- that count the same step get the same figures, so the second changes nothing.
WITH lapsed AS (
    DELETE FROM courriel.sent_counts WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM courriel.sent_counts WHERE until <= now() - %(window)s FOR UPDATE SKIP LOCKED
    ))
)
INSERT INTO courriel.sent_counts (until, environment, name, mails)
SELECT to_timestamp((floor(date_part('epoch', finished_at) / %(step)s) + 1) * %(step)s),
    environment, name, count(*)
FROM courriel.outbox
WHERE state = 'sent' AND kind = 'mail'
    AND finished_at >= greatest((SELECT max(until) FROM courriel.sent_counts), now() - %(window)s)
    AND finished_at
        < (SELECT to_timestamp(floor((date_part('epoch', now()) - 60) / %(step)s) * %(step)s))
GROUP BY 1, 2, 3 ORDER BY 1, 2, 3
ON CONFLICT DO NOTHING;

-- name: rates
-- This reads the counts, the rows sent since the last count, and the day's bounces and complaints.
-- An event counts only while its mail does, or the rate would leap when a large batch ages out.
WITH sent AS (
    SELECT environment, name, sum(mails)::bigint AS sent FROM (
        SELECT environment, name, mails FROM courriel.sent_counts WHERE until > now() - %(window)s
        UNION ALL
        SELECT environment, name, count(*) FROM courriel.outbox
        WHERE state = 'sent' AND kind = 'mail' AND finished_at
            BETWEEN greatest((SELECT max(until) FROM courriel.sent_counts), now() - %(window)s)
            AND 'infinity'  -- with both bounds, the planner expects few rows and uses the index
        GROUP BY 1, 2
    ) steps GROUP BY 1, 2
), harmed AS (
    SELECT environment, name, count(*) FILTER (WHERE type = 'bounced') AS bounced,
        count(*) FILTER (WHERE type = 'complained') AS complained
    FROM (
        SELECT DISTINCT outbox_id, type FROM courriel.events
        WHERE type IN ('bounced', 'complained') AND received_at > now() - %(window)s
    ) harm, LATERAL (
        SELECT environment, name FROM courriel.outbox
        WHERE id = outbox_id AND state = 'sent' AND finished_at > now() - %(window)s
        OFFSET 0  -- this keeps it to one lookup for each event
    ) mail
    GROUP BY 1, 2
)
SELECT environment, name AS template, sent, coalesce(bounced, 0) AS bounced,
    coalesce(complained, 0) AS complained
FROM sent LEFT JOIN harmed USING (environment, name)
ORDER BY coalesce(bounced + complained, 0) DESC, sent DESC, environment, name;
