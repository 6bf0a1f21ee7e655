"""Health probes, logs and metrics."""
