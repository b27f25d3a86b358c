"""What a shop's URL says of its page."""
