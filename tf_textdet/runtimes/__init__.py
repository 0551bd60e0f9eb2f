"""Inference runtimes: pixels in, raw network outputs out."""
