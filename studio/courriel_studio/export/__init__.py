"""A gallery of plain files, for reviewers who have no studio."""
