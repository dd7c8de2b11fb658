-- Recipients and tags get tables, mail can be held, and keys and limits belong to an environment.

CREATE TABLE courriel.recipients (
    outbox_id bigint NOT NULL,
    position integer NOT NULL,  -- from 1: to, then cc, then bcc
    address text NOT NULL,
    -- False for an address that was withheld at enqueue, or that a worker's redirect_to added.
    in_envelope boolean NOT NULL,
    fate text NOT NULL DEFAULT 'waiting',
    reply text,
    -- Indexed in place of `fate`, so that recording an acceptance writes to no index.
    refused boolean GENERATED ALWAYS AS (fate = 'refused') STORED,
    CONSTRAINT fate_is_known
        CHECK (fate = ANY ('{waiting,accepted,deferred,refused,blocked,suppressed}'))
);

-- The app's own labels on a mail, such as its tenant.
CREATE TABLE courriel.tags (
    outbox_id bigint NOT NULL,
    key text COLLATE "C" NOT NULL,
    value text COLLATE "C" NOT NULL,
    PRIMARY KEY (outbox_id, key)
);
CREATE INDEX tags_by_value ON courriel.tags (key, value, outbox_id);

-- Idempotency keys. A caller locks its key's row until it commits. Keys from schema 1 stay in
-- `idempotency_keys`: they have no environment, so they hold in all of them until they lapse.
CREATE TABLE courriel.keys (
    environment text NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    key text NOT NULL,
    outbox_id bigint,
    period interval NOT NULL,  -- how long it holds once its row is finished
    review_at timestamptz NOT NULL,  -- when a worker next asks whether it has lapsed
    PRIMARY KEY (environment, kind, name, key)
);
CREATE INDEX keys_to_review ON courriel.keys (review_at);

-- One row for each call that counts against a rate limit. Callers still lock the row of
-- `rate_limits`. The times in that row are from schema 1, and count in every environment.
CREATE TABLE courriel.limit_uses (
    address text NOT NULL,  -- in lower case
    name text NOT NULL,
    environment text NOT NULL,
    enqueued_at timestamptz NOT NULL,
    held_until timestamptz NOT NULL,
    PRIMARY KEY (address, name, environment, enqueued_at)
);
CREATE INDEX limit_uses_to_forget ON courriel.limit_uses (held_until);

-- The recent acceptances and refusals, from which workers tell whose fault a refusal is. A scope is
-- all mail, one sender or one cause. It gets its row at its first refusal of unclear cause.
CREATE TABLE courriel.evidence (
    environment text NOT NULL,
    scope text NOT NULL,
    passed_at timestamptz NOT NULL DEFAULT 'epoch',  -- when the last mail that passed began
    refused_at timestamptz NOT NULL,
    refusals jsonb NOT NULL DEFAULT '{}',  -- the last four, with their seconds since 1970
    allowance integer NOT NULL DEFAULT 0,
    PRIMARY KEY (environment, scope)
);
CREATE INDEX evidence_to_forget ON courriel.evidence (refused_at);

-- What goes wrong inside a worker, so that other processes can tell of it.
CREATE TABLE courriel.faults (
    environment text NOT NULL,
    name text NOT NULL,
    detail text NOT NULL,
    until timestamptz NOT NULL,
    PRIMARY KEY (environment, name)
);
