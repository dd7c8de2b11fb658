"""Whether a translation keeps what its source needs: placeholders, tags and spacing."""
