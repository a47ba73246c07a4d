"""Results as terminal text, pages, tables and pictures."""
