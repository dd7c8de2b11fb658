"""The sandboxed Jinja environment: what templates may do, and how values print."""
