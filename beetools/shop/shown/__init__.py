"""What a page shows a reader: its runs of text, the amounts among them, and the tiles of a listing."""
