"""The dashboard's pages that change evidence, or decide what is rerun."""
