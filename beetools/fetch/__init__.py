"""bee-fetch: tasks in, pages out."""
