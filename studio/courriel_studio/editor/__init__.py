"""Editing templates and samples in the browser."""
