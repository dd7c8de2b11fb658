-- name: every_row
-- One text value, which every driver returns in the same way. An address that the guards
-- withheld is only in `fates`.
SELECT CAST(json_agg(
    json_build_array(id, kind, name, locale, recipients, fates, encode(body, 'hex')) ORDER BY id
) AS text)
FROM courriel.outbox
WHERE body IS NOT NULL
