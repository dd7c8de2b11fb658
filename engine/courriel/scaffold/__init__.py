"""The files that a new project, and a new mail, start from."""
