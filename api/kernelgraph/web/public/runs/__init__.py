"""A run's page, its forms and its downloads."""
