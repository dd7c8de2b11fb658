"""A PostgreSQL server of one's own, for the studio and for tests."""

from courriel_studio.postgres.server import PrivatePostgres

__all__ = ["PrivatePostgres"]
