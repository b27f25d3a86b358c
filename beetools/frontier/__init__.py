"""bee-frontier: the queue of tasks."""
