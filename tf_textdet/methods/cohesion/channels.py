"""The channel layout of TextCohesion's maps and targets."""

MAPS_OUTPUT = "maps"
"""The name of the network's output."""

# The network predicts the first MAP_COUNT channels. The targets have all of them.
SKELETON, UP, DOWN, LEFT, RIGHT, WEIGHT, INSTANCE = range(7)
MAP_COUNT = 5
DIRECTION_COUNT = 4
TARGET_CHANNEL_COUNT = 7

MAX_INSTANCE_ID = 255
"""INSTANCE is 1 to this on a word's skeleton, -1 on the rest of the word and 0 elsewhere."""
