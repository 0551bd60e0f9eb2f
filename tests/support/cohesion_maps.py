"""TextCohesion maps for the decode and serving tests."""

import numpy as np

from tf_textdet.methods.cohesion.channels import DOWN, MAP_COUNT, SKELETON, UP

SPLIT_WORD_SHAPE_HW = (40, 80)


def create_split_word_maps(fragment_score, bridge_score):
    """Create a skeleton of score 0.9 up to x = 50, a bridge, and a fragment up to x = 70."""
    maps = np.zeros((*SPLIT_WORD_SHAPE_HW, MAP_COUNT), np.float32)
    maps[18:22, 10:50, SKELETON] = 0.9
    maps[18:22, 50:55, SKELETON] = bridge_score
    maps[18:22, 55:70, SKELETON] = fragment_score
    maps[10:18, 10:70, UP] = 1
    maps[22:30, 10:70, DOWN] = 1
    return maps
