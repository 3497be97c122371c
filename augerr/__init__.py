"""Learning with unlabeled inputs, hints and early stopping."""
