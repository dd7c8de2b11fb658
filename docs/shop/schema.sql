CREATE TABLE IF NOT EXISTS users (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    email text NOT NULL UNIQUE,
    name text NOT NULL,
    locale text NOT NULL,
    is_staff boolean NOT NULL,
    password_hash text NOT NULL
);

CREATE TABLE IF NOT EXISTS sessions (
    digest text PRIMARY KEY,
    user_id bigint NOT NULL REFERENCES users
);

CREATE TABLE IF NOT EXISTS reset_tokens (
    digest text PRIMARY KEY,
    user_id bigint NOT NULL REFERENCES users,
    expires_at timestamptz NOT NULL
);

CREATE TABLE IF NOT EXISTS orders (
    id bigint GENERATED ALWAYS AS IDENTITY (START 4821) PRIMARY KEY,
    user_id bigint NOT NULL REFERENCES users,
    product text NOT NULL,
    total numeric NOT NULL
);

-- The form that used a link or placed an order, so that a double click acts once.
ALTER TABLE reset_tokens ADD COLUMN IF NOT EXISTS used_by_form text;
ALTER TABLE orders ADD COLUMN IF NOT EXISTS form_id text;
CREATE UNIQUE INDEX IF NOT EXISTS one_order_per_form ON orders (user_id, product, form_id);
