-- name: one_mail
-- Always one row, with the facts as text, which every driver returns in the same way.
-- An expired mail counts as erased, even if no worker has come by yet.
-- The function comes first, so that a missing or older schema gives an error that we can explain.
SELECT found.* FROM courriel.packed_with_pieces(CAST(%(id)s AS bigint)) packed LEFT JOIN LATERAL (
    SELECT CAST(json_build_array(
        id, name, locale, state,
        ARRAY(SELECT address FROM courriel.recipients WHERE outbox_id = id ORDER BY position),
        (SELECT json_object_agg(key, value) FROM courriel.tags WHERE outbox_id = id),
        CASE WHEN packed_size IS NOT NULL THEN packed END
    ) AS text) AS facts, body
    FROM courriel.outbox
    WHERE id = CAST(%(id)s AS bigint) AND kind = 'mail' AND body IS NOT NULL
        AND (expires_at <= statement_timestamp()) IS NOT TRUE
) found ON true
