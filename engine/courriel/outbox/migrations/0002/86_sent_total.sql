-- These keep `sent_total` right when a sent row changes, even by someone's own SQL. They need the
-- lock on the outbox, so they come apart from their tables. Enqueueing and sending never call them.
CREATE FUNCTION courriel.correct_sent_total() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'TRUNCATE' THEN
        UPDATE courriel.sent_total SET until = 'epoch', total = 0;
        RETURN NULL;
    END IF;
    INSERT INTO courriel.sent_corrections VALUES (OLD.finished_at, -1);
    IF NEW.state = 'sent' THEN
        INSERT INTO courriel.sent_corrections VALUES (NEW.finished_at, 1);
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER correct_sent_total AFTER DELETE OR UPDATE OF state, finished_at ON courriel.outbox
FOR EACH ROW WHEN (OLD.state = 'sent') EXECUTE FUNCTION courriel.correct_sent_total();

CREATE TRIGGER reset_sent_total AFTER TRUNCATE ON courriel.outbox
EXECUTE FUNCTION courriel.correct_sent_total();
