"""The path from an image to polygons."""
