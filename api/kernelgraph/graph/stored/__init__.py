"""Stored types: each field is declared once, with its SQL, and a selection is read in one statement."""
