"""The panels that explain a run and travel through it."""
