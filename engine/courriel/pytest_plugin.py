"""The pytest fixtures that installing courriel provides."""
