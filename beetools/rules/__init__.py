"""Loading and checking a rules file."""
