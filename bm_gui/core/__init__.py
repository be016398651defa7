"""The model and its engine. Nothing here imports Qt."""
