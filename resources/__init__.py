"""Examples, lessons and translations."""
