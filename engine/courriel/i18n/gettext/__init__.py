"""The `.po` format: reading a catalog, its plural rule, and editing it in place."""
