"""What the worker tells the outside: status, probes, metrics and alerts."""
