"""Comparison groups, their rankings and their records."""
