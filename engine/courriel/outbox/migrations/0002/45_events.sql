-- What became of a mail after it was accepted, as its provider or its recipient told us.
CREATE TABLE courriel.events (
    outbox_id bigint NOT NULL,
    position integer NOT NULL,  -- of the recipient
    copy integer NOT NULL DEFAULT 0,  -- 0 for the first sending, 1 for the first resend, and so on
    fingerprint uuid NOT NULL,  -- the same each time that a provider repeats the event
    type text NOT NULL,
    recipient text NOT NULL,
    occurred_at timestamptz NOT NULL,  -- by the provider's clock
    received_at timestamptz NOT NULL DEFAULT now(),
    provider text NOT NULL,  -- or 'link', for our own unsubscribe link
    detail text,  -- what the receiving server said
    -- Some signatures do not cover their event. Their nonce is kept so that it cannot be used again.
    nonce text,
    PRIMARY KEY (outbox_id, position, fingerprint),
    CONSTRAINT type_is_known CHECK (
        type = ANY ('{delivered,deferred,bounced,soft_bounced,complained,dropped,unsubscribed}')
    )
);
CREATE UNIQUE INDEX events_by_nonce ON courriel.events (nonce) WHERE nonce IS NOT NULL;
CREATE INDEX events_that_harm ON courriel.events (received_at) INCLUDE (outbox_id, type)
    WHERE type IN ('bounced', 'complained');

-- An event that has only the provider's id may arrive before the worker has recorded that id. It
-- then waits here, with one row for each mail that was being sent to its recipient, until the ids
-- of those mails are known.
CREATE TABLE courriel.early_events (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    environment text NOT NULL,
    outbox_id bigint NOT NULL,
    provider text NOT NULL,
    provider_id text NOT NULL,
    event json NOT NULL  -- as it will be stored, with the recipient's position and not the address
);

-- How many mails were sent in each ten minutes of the last day, so that a rate of bounces can be
-- worked out without reading all of that day's rows.
CREATE TABLE courriel.sent_counts (
    until timestamptz NOT NULL,
    environment text NOT NULL,
    name text NOT NULL,
    mails bigint NOT NULL,
    PRIMARY KEY (until, environment, name)
);
