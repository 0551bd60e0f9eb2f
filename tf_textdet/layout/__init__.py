"""Page layout: text lines, blocks, reading order and their polygons."""
