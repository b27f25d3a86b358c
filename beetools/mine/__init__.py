"""bee-mine: pages in, products out."""
