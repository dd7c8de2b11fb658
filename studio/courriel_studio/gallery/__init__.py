"""Every mail at a glance, and the ways to find or add one."""
