"""From three files and a context to a mail: sandboxed Jinja, then MJML."""
