"""bee-seek: pages in, tasks out."""
