"""Writes the one statement that reads an object, with the objects and lists that are asked of it."""
