"""Multi-scale inference in two passes.

The first pass covers the image at a low resolution, and is decoded at a low threshold. Its large,
high-confidence words are final. The second pass runs on one canvas, which holds enlarged crops
around the other candidates, and thumbnails of the image for words too large for the first pass.
"""

from dataclasses import replace

import numpy as np

from tf_textdet.detections import Detections
from tf_textdet.images.lazy_image import LazyImage
from tf_textdet.images.resize import resize_image
from tf_textdet.inference.canvas import Crop, detect_in_crops, map_to_image
from tf_textdet.inference.postprocessing import (
    concatenate_detections,
    estimate_text_heights,
)
from tf_textdet.inference.regions import select_regions, select_unreliable
from tf_textdet.inference.scale_merging import merge_preferring_coarse, merge_preferring_fine
from tf_textdet.inference.tiling import detect_tiled
from tf_textdet.runtimes.base import Runtime
from tf_textdet.settings import MIN_SIZE, Settings

FIRST_PASS_SIZE_RATIO = 0.7  # Of the model's `size`.
CANDIDATE_SCORE_RATIO = 0.65  # The first pass is decoded at this fraction of `min_score`.
MAX_ASPECT_RATIO = 3  # A more elongated image is scaled as if it were cropped to this ratio.
RETRY_MIN_EXCESS_COUNT = 10  # Of rejected over accepted candidates below `MIN_LEGIBLE_HEIGHT`.

# Scale factors.
MIN_INITIAL_SCALE = 0.3
RETRY_BELOW_SCALE = 0.4  # Legible text can leave no candidate in a first pass below this.
RETRY_SCALE_RATIO = 2
THUMBNAIL_SCALE_RATIO = 0.25  # Between thumbnails. Together they cost 1/15 of the first pass.

# Lengths in network input pixels.
MIN_LEGIBLE_HEIGHT = 10
THUMBNAIL_TRIGGER_HEIGHT = 60  # A higher candidate may be a fragment of a much larger word.
THUMBNAIL_MIN_TEXT_HEIGHT = 120  # A thumbnail's word must exceed this at the preceding scale.
THUMBNAIL_MIN_SOURCE_SIDE = 160  # Thumbnails end when the short side is no longer than this.


def compute_initial_scale(runtime: Runtime, settings: Settings, image: LazyImage) -> float:
    """Return the scale factor of the first pass.

    It follows from `settings`, or from the runtime's fixed input shape. If `settings.adaptive`,
    it is lower for an ordinary image, and raised for an elongated or very large one.
    """
    if settings.adaptive:
        first_pass_size = max(round(FIRST_PASS_SIZE_RATIO * settings.size), MIN_SIZE)
        settings = replace(settings, size=first_pass_size)
    scale = settings.compute_scale(image.height, image.width)
    if runtime.fixed_shape_hw:
        input_height, input_width = runtime.fixed_shape_hw
        scale = min(input_height / image.height, input_width / image.width, settings.max_zoom)
    if not settings.adaptive:
        return scale
    short_side, long_side = sorted((image.height, image.width))
    if long_side > MAX_ASPECT_RATIO * short_side:
        cropped_scale = settings.compute_scale(short_side, MAX_ASPECT_RATIO * short_side)
        scale = max(scale, min(cropped_scale, 1))
    return max(scale, min(MIN_INITIAL_SCALE, settings.max_zoom))


def _detect_at_scale(
    runtime: Runtime, settings: Settings, image: LazyImage, scale: float
) -> tuple[Detections, Crop]:
    """Run a pass on the whole image. Return its detections in image coordinates, and its input."""
    overview = Crop(image.get_scaled_pixels(scale), np.array([0, 0, image.width, image.height]))
    detections = detect_tiled(runtime, settings, overview.pixels)
    return map_to_image(detections, overview, (image.width, image.height)), overview


def _should_retry(candidates: Detections, scale: float, min_score: float) -> bool:
    """Return whether a pass at `scale` may have missed text without leaving candidates for it."""
    if scale >= RETRY_BELOW_SCALE:
        return False
    is_accepted = candidates.scores > min_score
    is_illegible = estimate_text_heights(candidates) * scale < MIN_LEGIBLE_HEIGHT
    rejected_count = (is_illegible & ~is_accepted).sum()
    accepted_count = (is_illegible & is_accepted).sum()
    return not is_accepted.any() or rejected_count > accepted_count + RETRY_MIN_EXCESS_COUNT


def _scale_pixels(pixels: np.ndarray, scale: float) -> np.ndarray:
    height, width = (max(round(side * scale), 1) for side in pixels.shape[:2])
    return resize_image(pixels, width, height)


def _crop_regions(
    image: LazyImage, candidates: Detections, scale: float, settings: Settings
) -> list[Crop]:
    """Return an enlarged crop for each group of `candidates` of a pass at `scale`."""
    crops = []
    for box, region_scale in select_regions(candidates, scale, settings):
        left, top, right, bottom = box
        pixels = image.get_pixels()[top:bottom, left:right]
        crops.append(Crop(_scale_pixels(pixels, region_scale), box))
    return crops


def _create_thumbnails(overview: Crop) -> list[Crop]:
    """Return ever smaller copies of `overview`, each for the words too large for the last."""
    thumbnails = []
    pixels = overview.pixels
    while min(pixels.shape[:2]) > THUMBNAIL_MIN_SOURCE_SIDE:
        pixels = _scale_pixels(pixels, THUMBNAIL_SCALE_RATIO)
        thumbnails.append(Crop(pixels, overview.box))
    return thumbnails


def detect_multiscale(runtime: Runtime, settings: Settings, image: LazyImage) -> Detections:
    """Detect each word of `image` at a scale that suits it.

    Returns:
        Unordered detections in image coordinates, clipped to the image.
    """
    scale = compute_initial_scale(runtime, settings, image)
    if not settings.adaptive:
        return _detect_at_scale(runtime, settings, image, scale)[0]

    candidate_settings = replace(settings, min_score=CANDIDATE_SCORE_RATIO * settings.min_score)
    candidates, overview = _detect_at_scale(runtime, candidate_settings, image, scale)
    if _should_retry(candidates, scale, settings.min_score):
        scale *= RETRY_SCALE_RATIO
        candidates, overview = _detect_at_scale(runtime, candidate_settings, image, scale)
    is_accepted = candidates.scores > settings.min_score
    is_unreliable = select_unreliable(candidates, scale, settings.min_score)

    crops = _crop_regions(image, candidates[is_unreliable], scale, settings)
    has_large_text = (estimate_text_heights(candidates) * scale > THUMBNAIL_TRIGGER_HEIGHT).any()
    needs_thumbnails = crops or has_large_text or not is_accepted.any()
    thumbnails = _create_thumbnails(overview) if needs_thumbnails else []
    if not crops and not thumbnails:
        return candidates[is_accepted]
    results = detect_in_crops(runtime, settings, crops + thumbnails, (image.width, image.height))

    detections = concatenate_detections(candidates[:0], *results[: len(crops)])
    detections = merge_preferring_coarse(candidates[is_accepted & ~is_unreliable], detections)
    detections = merge_preferring_fine(candidates[is_accepted & is_unreliable], detections)
    for coarse in results[len(crops) :]:
        is_large = estimate_text_heights(coarse) * scale > THUMBNAIL_MIN_TEXT_HEIGHT
        detections = merge_preferring_coarse(coarse[is_large], detections)
        scale *= THUMBNAIL_SCALE_RATIO
    return detections
