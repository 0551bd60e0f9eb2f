"""A server's response: the scored candidate polygons."""

from typing import Any

import numpy as np

from tf_textdet.detections import Detections
from tf_textdet.methods.regression.decode import MIN_CANDIDATE_SCORE, PEAK_MARGIN, merge_candidates

RESPONSE_UNITS_PER_PIXEL = 4


def encode_response(outputs: dict[str, Any], shape_hw: Any, min_score: Any) -> dict[str, Any]:
    """Compute `collect_candidates` in a TensorFlow graph. The arguments are its, as tensors.

    Returns:
        One image's "polygons", (k, n, 2) int32 in quarter pixels, and their (k,) "scores".
    """
    import tensorflow as tf

    polygons, scores = [], []
    for level in range(len(outputs) // 2):
        score_map = outputs[f"scores{level}"]
        offset_map = outputs[f"offsets{level}"]
        peaks = tf.nn.max_pool2d(score_map[None], 3, 1, "SAME")[0]
        is_confident = score_map > tf.maximum(min_score, MIN_CANDIDATE_SCORE)
        is_candidate = is_confident & (score_map > peaks - PEAK_MARGIN)
        cells = tf.where(is_candidate[..., 0])
        cell_size_wh = tf.cast(shape_hw[::-1] / tf.shape(score_map)[1::-1], tf.float32)
        offsets = tf.reshape(tf.gather_nd(offset_map, cells), (-1, offset_map.shape[-1] // 2, 2))
        polygons.append((offsets + tf.cast(cells[:, None, ::-1], tf.float32) + 0.5) * cell_size_wh)
        scores.append(tf.gather_nd(score_map[..., 0], cells))
    quantized = tf.cast(tf.round(tf.concat(polygons, 0) * RESPONSE_UNITS_PER_PIXEL), tf.int32)
    return {"polygons": quantized, "scores": tf.concat(scores, 0)}


def decode_response(
    response: dict[str, np.ndarray], shape_hw: tuple[int, int], min_score: float, **options: float
) -> Detections:
    """Decode the result of `encode_response`. The other arguments are `decode_outputs`'s."""
    is_kept = response["scores"] > max(min_score, MIN_CANDIDATE_SCORE)
    polygons = response["polygons"][is_kept].astype(np.float32) / RESPONSE_UNITS_PER_PIXEL
    return merge_candidates(polygons, response["scores"][is_kept], shape_hw, **options)
