"""A run, and what belongs to it alone."""
