"""The network, drawn as a graph or as an image."""
