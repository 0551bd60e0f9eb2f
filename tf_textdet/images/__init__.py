"""Image decoding, encoding, conversion and drawing."""
