"""bee-linkdb: the history of pages and products."""
