"""Reading and writing a catalog export."""
