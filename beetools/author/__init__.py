"""bee-rules: checking, drafting and mending rules."""
