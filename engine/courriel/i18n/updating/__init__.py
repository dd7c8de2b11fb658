"""From the templates' strings to the catalogs: extracting, merging and counting."""
