"""Finding a kernel from what a person types."""
