-- What mails share is stored once. `outbox/packing.py` has the format.

-- A template's dictionary, or a file in base64. The digest is not unique, since two callers who
-- store the same piece would then wait for each other. Each stores its own copy instead.
CREATE TABLE courriel.pieces (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    digest bytea NOT NULL,
    is_corrupt boolean NOT NULL DEFAULT false,  -- set by a worker, so that no new mail uses it
    data bytea NOT NULL
);
CREATE INDEX pieces_by_digest ON courriel.pieces (digest, (-id));

-- All of a mail except its first headers. It has its own table because a row of the outbox is
-- written again at each change of state.
CREATE TABLE courriel.packed_bodies (
    outbox_id bigint PRIMARY KEY,
    dictionary_id bigint NOT NULL REFERENCES courriel.pieces,
    file_ids bigint[] NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE courriel.packed_bodies ALTER data SET STORAGE EXTERNAL;  -- it is compressed already
CREATE INDEX packed_bodies_by_dictionary ON courriel.packed_bodies (dictionary_id);

-- One row for each of a mail's `file_ids`, to tell whether a file is still in use.
CREATE TABLE courriel.file_uses (
    piece_id bigint NOT NULL REFERENCES courriel.pieces,
    outbox_id bigint NOT NULL,
    PRIMARY KEY (piece_id, outbox_id)
);

-- Pieces that may have become unused: new ones, and those of a mail that was erased.
CREATE TABLE courriel.pieces_to_review (piece_id bigint NOT NULL);
-- It has no key, so without this a database that publishes all its tables would refuse its deletes.
ALTER TABLE courriel.pieces_to_review REPLICA IDENTITY FULL;

-- Locks a piece with this digest, so that no one can drop it until the caller's transaction ends,
-- and returns its id. It never waits: it returns NULL if there is none, or if it is being dropped.
CREATE FUNCTION courriel.hold_piece(wanted bytea) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    held bigint;
BEGIN
    -- The newest copy comes first. With `id DESC`, the planner could choose the primary key.
    SELECT id INTO held FROM courriel.pieces WHERE digest = wanted AND NOT is_corrupt
    ORDER BY -id FOR KEY SHARE SKIP LOCKED;
    RETURN held;
EXCEPTION WHEN serialization_failure THEN
    RETURN NULL;  -- it was dropped after the caller's snapshot was taken
END $$;

-- Drops those of the pieces to review that no mail uses, and returns one row for each review.
-- It needs READ COMMITTED: the check after the lock must see the mails committed before it.
CREATE FUNCTION courriel.drop_unused_pieces(batch integer) RETURNS SETOF bigint
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
DECLARE
    reviewed bigint[];
    unused bigint[];
    locked bigint[];
BEGIN
    WITH taken AS (
        DELETE FROM courriel.pieces_to_review WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM courriel.pieces_to_review LIMIT batch FOR UPDATE SKIP LOCKED
        ))
        RETURNING piece_id
    ) SELECT array_agg(piece_id) INTO reviewed FROM taken;
    IF reviewed IS NULL THEN
        RETURN;
    END IF;

    unused := ARRAY(SELECT id FROM courriel.pieces WHERE id = ANY (reviewed) AND courriel.is_unused(id));
    locked := ARRAY(SELECT id FROM courriel.pieces WHERE id = ANY (unused) FOR UPDATE SKIP LOCKED);
    DELETE FROM courriel.pieces WHERE id = ANY (locked) AND courriel.is_unused(id);

    -- The pieces that could not be locked are held by an open transaction. That may roll back, so
    -- they are reviewed again later.
    INSERT INTO courriel.pieces_to_review SELECT unnest(unused) EXCEPT SELECT unnest(locked);
    RETURN QUERY SELECT id FROM unnest(reviewed) id WHERE id <> ALL (unused) OR id = ANY (locked);
END $$;

-- It looks from the newest use backward, since erased mails leave dead index entries at the other
-- end. With `=` in place of BETWEEN, PostgreSQL would read the dictionary's entries forward.
CREATE FUNCTION courriel.is_unused(piece bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT (SELECT max(outbox_id) FROM courriel.file_uses WHERE piece_id = piece) IS NULL AND (
        SELECT max(dictionary_id) FROM courriel.packed_bodies
        WHERE dictionary_id BETWEEN piece AND piece
    ) IS NULL
$$;

-- What `unpack_stored` takes: a row's packed body and then its pieces, in hexadecimal.
CREATE FUNCTION courriel.packed_with_pieces(row_id bigint) RETURNS text[] LANGUAGE sql STABLE AS $$
    SELECT coalesce((
        SELECT encode(packed.data, 'hex') || ARRAY(
            SELECT encode(data, 'hex') FROM courriel.pieces WHERE id = ANY (dictionary_id || file_ids)
        )
        FROM courriel.packed_bodies packed WHERE outbox_id = row_id
    ), '{""}')
$$;
