-- What packed bodies need of the outbox itself, which is now locked.

-- If it is set, `body` holds only the first headers, and this many bytes follow from `packed_bodies`.
ALTER TABLE courriel.outbox ADD packed_size integer;

ALTER TABLE courriel.packed_bodies
    ADD FOREIGN KEY (outbox_id) REFERENCES courriel.outbox ON DELETE CASCADE;

-- With triggers, whoever erases a body or deletes a row erases all of the mail, even by hand.
CREATE FUNCTION courriel.erase_packed_body() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM courriel.packed_bodies WHERE outbox_id = OLD.id;
    RETURN NULL;
END $$;

CREATE TRIGGER erase_packed_body AFTER UPDATE OF body ON courriel.outbox FOR EACH ROW
WHEN (NEW.body IS NULL AND OLD.packed_size IS NOT NULL)
EXECUTE FUNCTION courriel.erase_packed_body();

CREATE FUNCTION courriel.release_pieces() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM courriel.file_uses WHERE piece_id = ANY (OLD.file_ids) AND outbox_id = OLD.outbox_id;
    INSERT INTO courriel.pieces_to_review SELECT unnest(OLD.dictionary_id || OLD.file_ids);
    RETURN NULL;
END $$;

CREATE TRIGGER release_pieces AFTER DELETE ON courriel.packed_bodies FOR EACH ROW
EXECUTE FUNCTION courriel.release_pieces();

-- `TRUNCATE courriel.outbox CASCADE`, which is how many test suites clean up, fires no row trigger.
CREATE FUNCTION courriel.release_all_pieces() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM courriel.file_uses;
    INSERT INTO courriel.pieces_to_review SELECT id FROM courriel.pieces;
    RETURN NULL;
END $$;

CREATE TRIGGER release_all_pieces AFTER TRUNCATE ON courriel.packed_bodies
EXECUTE FUNCTION courriel.release_all_pieces();
