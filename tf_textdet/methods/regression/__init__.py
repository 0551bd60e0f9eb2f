"""Polygon regression with a starting-point-independent loss."""
