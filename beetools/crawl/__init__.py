"""The one account of a crawl that the frontier and the linkdb share: its tasks, pages, passes and links."""
