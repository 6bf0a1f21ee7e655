"""The commands that post to a running service."""
