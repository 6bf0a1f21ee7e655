"""The commands for whoever hosts the service."""
