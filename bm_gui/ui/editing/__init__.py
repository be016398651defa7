"""Editing the network, and keeping the work."""
