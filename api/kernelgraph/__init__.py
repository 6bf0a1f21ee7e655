"""A GraphQL service for GPU-kernel benchmark evidence."""
