"""The live run: the worker that owns it, its frames, and the session that the views follow."""
