"""Each problem drawn as itself, beside its network."""
