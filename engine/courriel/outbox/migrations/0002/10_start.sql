-- Schema 2. The files of this folder run in the order of their names, in one transaction.
--
-- The app and the workers of schema 1 keep running meanwhile. So the slow steps come first, and
-- block no one. The outbox is locked only at the end, for changes that rewrite no row.

DO $$ BEGIN
    IF current_setting('transaction_isolation') <> 'read committed'
        AND (SELECT applied_at < now() FROM courriel.migrations WHERE version = 1)
    THEN
        RAISE 'courriel''s upgrade needs READ COMMITTED, to see the mail that is enqueued meanwhile'
            USING HINT = 'Run `courriel migrate`.';
    END IF;
END $$;

-- This lock blocks no reader or writer. It stops an autovacuum now, so that the final lock does not
-- have to wait for one.
LOCK courriel.outbox IN SHARE UPDATE EXCLUSIVE MODE;
