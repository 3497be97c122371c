"""Pictures, drawn from stored results only."""
