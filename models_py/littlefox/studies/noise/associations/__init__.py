"""The associations of blocks with the outcome, and their stability under injected noise."""
