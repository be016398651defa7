"""What every part of the window is made from. Nothing here knows the session."""
