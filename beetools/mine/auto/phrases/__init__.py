"""What shops write, in many languages. Every pattern is for text in lower case."""
