"""From the templates' strings to the catalogs: extracting, merging, reviewing and saving."""
