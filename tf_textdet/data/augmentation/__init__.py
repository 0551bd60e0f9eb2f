"""Training-time augmentation."""
