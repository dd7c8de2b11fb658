"""A mail's page: its locales side by side, with its errors and findings."""
