"""What every command shares: plumbing, JSON lines, records, URLs, the parsed page."""
