-- Who must not be mailed. A row that is lifted stays, as the record of who did what.
CREATE TABLE courriel.suppressions (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    environment text NOT NULL,
    digest bytea NOT NULL,  -- of the address, so that `forget` can erase that and this still holds
    address text,
    reason text NOT NULL,
    mailing_list text NOT NULL DEFAULT '',  -- the one that was left; empty for every list
    added_at timestamptz NOT NULL DEFAULT now(),
    added_by text NOT NULL,
    note text NOT NULL DEFAULT '',
    outbox_id bigint,  -- the mail that led to it, which may since have been deleted
    until timestamptz,  -- only a bounce lapses
    lifted_at timestamptz,
    lifted_by text,
    lift_note text,
    CONSTRAINT reason_is_known CHECK (reason = ANY ('{blocked,bounced,complained,unsubscribed}')),
    CONSTRAINT only_an_unsubscribe_names_a_list CHECK (mailing_list = '' OR reason = 'unsubscribed')
);
CREATE UNIQUE INDEX suppressions_in_force
    ON courriel.suppressions (digest, environment, reason, mailing_list) WHERE lifted_at IS NULL;
CREATE INDEX suppressions_lifted ON courriel.suppressions (digest) WHERE lifted_at IS NOT NULL;

CREATE FUNCTION courriel.address_digest(address text) RETURNS bytea LANGUAGE sql STABLE AS $$
    SELECT sha256(convert_to(lower(address COLLATE "C"), 'UTF8'))
$$;

-- Why a mail of this list, or of no list, must not go to this address. NULL if it may. A complaint
-- or an unsubscribe stops only list mail, so that neither can stop a password reset.
CREATE FUNCTION courriel.suppression_reason(wanted text, recipient text, list text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    recipient_digest bytea := courriel.address_digest(recipient);
    first_reason text;
BEGIN
    SELECT reason INTO first_reason FROM courriel.suppressions
    WHERE digest = recipient_digest AND environment = wanted
        AND lifted_at IS NULL AND (until <= statement_timestamp()) IS NOT TRUE
        AND (reason IN ('blocked', 'bounced') OR list IS NOT NULL AND mailing_list IN ('', list))
    ORDER BY reason;
    RETURN first_reason;
END $$;

-- Adds one suppression for each place in the arrays, and counts those that were not yet in force. A
-- new bounce starts its 30 days again. An event is ignored if the same suppression was lifted after
-- it happened, or, with `unless_lifted`, at any time. Rows are written in the order of their key,
-- so that two batches cannot deadlock.
CREATE FUNCTION courriel.suppress(
    wanted text, actor text, reasons text[], addresses text[], digests bytea[], lists text[],
    notes text[], outbox_ids bigint[], moments timestamptz[], unless_lifted boolean DEFAULT false
) RETURNS bigint LANGUAGE sql AS $$
    WITH given AS (
        SELECT DISTINCT ON (1, 2, 3)
            coalesce(digest, courriel.address_digest(address)) AS digest, reason,
            coalesce(mailing_list, '') AS mailing_list, address, coalesce(note, '') AS note,
            outbox_id, least(happened_at, now()) AS happened_at
        FROM unnest(reasons, addresses, digests, lists, notes, outbox_ids, moments)
            AS given (reason, address, digest, mailing_list, note, outbox_id, happened_at)
        ORDER BY 1, 2, 3, 7 DESC
    ), written AS (
        INSERT INTO courriel.suppressions AS s (
            environment, digest, address, reason, mailing_list, added_by, note, outbox_id, until
        )
        SELECT wanted, digest, address, reason, mailing_list, actor, note, outbox_id,
            CASE reason WHEN 'bounced' THEN happened_at + interval '30 days' END
        FROM given
        WHERE NOT EXISTS (
            SELECT FROM courriel.suppressions lifted
            WHERE (lifted.digest, lifted.environment, lifted.reason, lifted.mailing_list)
                    = (given.digest, wanted, given.reason, given.mailing_list)
                AND lifted.lifted_at IS NOT NULL
                AND (unless_lifted OR lifted.lifted_at >= given.happened_at)
        )
        ORDER BY digest, reason, mailing_list
        ON CONFLICT (digest, environment, reason, mailing_list) WHERE lifted_at IS NULL DO UPDATE
        SET (address, added_at, added_by, note, outbox_id, until) = (
            excluded.address, excluded.added_at, excluded.added_by, excluded.note, excluded.outbox_id,
            excluded.until
        )
        WHERE excluded.until > s.until
        RETURNING id
    )
    -- This reads the table as it was before the insert.
    SELECT count(*) FROM written WHERE NOT EXISTS (
        SELECT FROM courriel.suppressions s
        WHERE s.id = written.id AND (s.until <= now()) IS NOT TRUE
    )
$$;
