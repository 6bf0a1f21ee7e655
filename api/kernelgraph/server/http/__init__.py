"""What applies to every request and connection, whatever its route."""
