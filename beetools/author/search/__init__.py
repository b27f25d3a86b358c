"""From a known value to the readings that find it. Each is tried as bee-mine would run it."""
