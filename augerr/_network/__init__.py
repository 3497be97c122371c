"""The tanh network and its objectives (thesis chapters 3 and 4). Leading axes are a batch."""
