"""The studio and the admin view."""
