"""Forms: reading them, acting once, and keeping what was typed."""
