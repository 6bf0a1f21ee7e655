"""The dashboard's pages for what people post."""
