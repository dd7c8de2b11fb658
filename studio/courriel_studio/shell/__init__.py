"""What every page shares: the frame around it, its styles and its security headers."""
