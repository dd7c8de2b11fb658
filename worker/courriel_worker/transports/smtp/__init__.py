"""SMTP, with pipelining (RFC 2920)."""
