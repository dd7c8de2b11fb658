"""The worker: claims outbox rows, delivers them and records what happened."""
