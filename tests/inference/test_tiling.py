from itertools import pairwise, repeat

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.helpers import compare_polygons, create_training_sample

from tf_textdet.geometry.polygons import create_box, rotate_points
from tf_textdet.inference.tiling import TILE_OVERLAP, compute_tile_intervals, detect_tiled
from tf_textdet.methods.cohesion.targets import build_targets
from tf_textdet.runtimes.base import Runtime
from tf_textdet.settings import Settings

MAP_COUNT = 5
SETTINGS = Settings("cohesion")


class OracleRuntime(Runtime):
    """Returns the target maps that `encode_target_maps` stored in the pixels' bits."""

    settings = SETTINGS

    def __init__(self, fixed_shape_hw, tile_confidences=None):
        self.fixed_shape_hw = fixed_shape_hw
        self.tile_confidences = iter(tile_confidences or repeat(1))

    def __call__(self, pixels, min_score):
        maps = np.unpackbits(pixels[..., :1], axis=2, count=MAP_COUNT, bitorder="little")
        return {"maps": maps.astype(np.float32) * next(self.tile_confidences)}


def encode_target_maps(polygons, shape_hw):
    maps = build_targets(create_training_sample(polygons, shape_hw), stride=1)[..., :MAP_COUNT]
    return np.packbits(maps.astype(bool), 2, "little").repeat(3, 2)


def create_dense_page(rng):
    """Create rows of words in 1280 x 1080 pixels, and two words that span several tiles."""
    polygons = [create_box(10, 1010, 1190, 1060), create_box(1210, 5, 1260, 1050)]
    for top in range(8, 970, 34):
        left = int(rng.integers(4, 60))
        while (right := left + int(rng.integers(20, 330))) < 1190:
            box = create_box(left, top, right, top + 24)
            polygons.append(rotate_points(box, rng.uniform(-0.02, 0.02)))
            left = right + 6
    return polygons


@given(st.integers(1, 20_000))
def test_tile_intervals_cover_length_with_overlap(length):
    intervals = compute_tile_intervals(length, 1280)
    assert (intervals[0][0], intervals[-1][1]) == (0, length)
    assert all(stop - start <= 1280 for start, stop in intervals)
    assert all(stop - start >= TILE_OVERLAP for (_, stop), (start, _) in pairwise(intervals))


@pytest.mark.parametrize("seed", range(4))
def test_no_word_is_lost_truncated_or_duplicated_at_tile_boundary(seed):
    polygons = create_dense_page(np.random.default_rng(seed))
    pixels = encode_target_maps(polygons, (1080, 1280))

    detections = detect_tiled(OracleRuntime((320, 384)), SETTINGS, pixels)

    comparison = compare_polygons(polygons, detections.polygons)
    matches = comparison.find_matches()
    assert len(matches) == len(polygons) == len(detections)
    assert comparison.iou[matches].min() > 0.85


@pytest.mark.parametrize("left", [300, 200], ids=["inside second tile", "truncated in both tiles"])
def test_merge_tiles_keeps_low_confidence_fragment(left):
    word = create_box(left, 10, 600, 34)
    low_confidence_word = create_box(500, 60, 600, 84)
    pixels = encode_target_maps([word, low_confidence_word], (96, 640))

    detections = detect_tiled(OracleRuntime((96, 384), [1, 0.55]), SETTINGS, pixels)

    assert detections.scores.tolist() == [1]
    assert compare_polygons([word], detections.polygons).iou[0] > 0.85
