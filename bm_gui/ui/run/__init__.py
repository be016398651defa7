"""The run's controls, its plot and its status line."""
