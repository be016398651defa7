"""The Learn panel: patterns, training, and the working phase."""
