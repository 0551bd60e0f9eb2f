"""Polygon geometry in image coordinates: x to the right, y down."""
