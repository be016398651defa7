"""Views as PNG, SVG and GIF."""
