"""Responses that are not pages: static files, downloads, CSV and XML."""
