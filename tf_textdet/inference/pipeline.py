"""The complete path from an image to its detections."""

from tf_textdet.detections import Detections
from tf_textdet.images.lazy_image import LazyImage
from tf_textdet.inference.multiscale import detect_multiscale
from tf_textdet.layout.reading_order import compute_reading_order
from tf_textdet.runtimes.base import Runtime
from tf_textdet.settings import Settings


def detect_text(runtime: Runtime, settings: Settings, image: LazyImage) -> Detections:
    """Detect the words of `image`, as validated float32 polygons in reading order."""
    unordered = detect_multiscale(runtime, settings, image)
    detections = Detections(unordered.polygons, unordered.scores, image.width, image.height)
    lines = compute_reading_order(detections.polygons)
    return detections[[index for line in lines for index in line]]
