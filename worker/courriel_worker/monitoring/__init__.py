"""What the worker tells the outside: status, probes, metrics, alerts and logs."""
