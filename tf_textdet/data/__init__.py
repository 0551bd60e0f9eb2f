"""Labels, augmentation and generated text."""
