-- How many rows were sent before `until`, so that counting them does not read the whole history.
-- It has one row, which workers move forward.
CREATE TABLE courriel.sent_total (until timestamptz PRIMARY KEY, total bigint NOT NULL);
INSERT INTO courriel.sent_total VALUES ('epoch', 0);

-- Sent rows that have since been resent or deleted. They are noted here and taken off the total
-- later, because changing its one row at once would make unrelated transactions wait for each other.
CREATE TABLE courriel.sent_corrections (
    finished_at timestamptz NOT NULL,
    change integer NOT NULL,
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY
);
