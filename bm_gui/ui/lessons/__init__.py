"""Lessons: their pages, and the scenes that they set up."""
