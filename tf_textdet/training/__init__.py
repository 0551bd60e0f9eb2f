"""Training through `model.fit`."""
