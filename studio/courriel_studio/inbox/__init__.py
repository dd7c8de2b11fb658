"""Test mails: through the outbox and the worker, into a built-in inbox."""
