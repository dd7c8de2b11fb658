"""From a save on disk to a repaint in the browser."""
