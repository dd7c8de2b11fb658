"""The outbox as an app sees it: the schema, and adding a row in the caller's transaction."""
