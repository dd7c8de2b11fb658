"""Rendering in a language: reading `.po` catalogs, choosing among them, and filling a string."""
