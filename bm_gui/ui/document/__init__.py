"""The open document: undo, opening, saving, exporting and recovery."""
