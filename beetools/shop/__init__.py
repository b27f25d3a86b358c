"""What we know about shops: their URLs, listings, platforms, products and offers."""
