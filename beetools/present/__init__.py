"""Products, changes, a site's health and HTML as people read them, for alerts, reports and comparisons."""
