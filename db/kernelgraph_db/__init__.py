"""Pools, the local server and every SQL statement used at run time."""

# The oldest major version of PostgreSQL that will do.
OLDEST_MAJOR = 15
