"""The saved document and one reader for each format."""
