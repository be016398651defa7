"""The main window, and how it arranges the other parts."""
