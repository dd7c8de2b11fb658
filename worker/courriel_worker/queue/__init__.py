"""The worker's side of the outbox: claiming rows, recording results, and the chores."""
