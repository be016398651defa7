"""Many runs at once: settings side by side, and the temperature scan."""
