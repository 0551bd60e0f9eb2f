"""Synthetic pages, scans and screenshots, with text at the fonts' own spacing."""
