"""The words detected in one image."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from tf_textdet.errors import TextdetError
from tf_textdet.geometry.reading_direction import compute_rotated_box
from tf_textdet.images.decoding import ImageLike, load_image
from tf_textdet.images.drawing import draw_polygons
from tf_textdet.images.encoding import encode_image
from tf_textdet.images.rectify import rectify_text_region
from tf_textdet.layout.mask import rasterize_text_mask
from tf_textdet.layout.merging import merge_block_polygons, merge_line_polygons
from tf_textdet.layout.reading_order import compute_block_order, compute_reading_order
from tf_textdet.utils.imports import import_optional

MAX_CROP_HEIGHT = 1024
MAX_CROP_MARGIN = 2
MAX_MASK_MARGIN = 10


class Detection(NamedTuple):
    """One word: its (n, 2) polygon and its score."""

    polygon: np.ndarray
    score: float


@dataclass(frozen=True, eq=False)
class Detections:
    """Words in reading order. Supports `len`, iteration, and indexing by integer, slice or mask.

    Attributes:
        polygons: One (n, 2) float32 array per word: clockwise x, y vertices.
        scores: (words,) confidences from 0 to 1.
        width, height: The image size after EXIF orientation.
        preview: A downscaled copy of the image, stored only in a notebook to display the result.

    Raises:
        TextdetError: If a polygon has another shape, or the polygon and score counts differ.
    """

    polygons: list[np.ndarray]
    scores: np.ndarray
    width: int
    height: int
    preview: np.ndarray | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        polygons = [np.ascontiguousarray(polygon, np.float32) for polygon in self.polygons]
        object.__setattr__(self, "polygons", polygons)
        object.__setattr__(self, "scores", np.asarray(self.scores, np.float64))
        if self.scores.shape != (len(polygons),):
            raise TextdetError(
                f"`scores` must have shape ({len(polygons)},), one score per polygon, "
                f"not {self.scores.shape}"
            )
        for polygon in polygons:
            if polygon.ndim != 2 or polygon.shape[1] != 2 or len(polygon) < 3:
                raise TextdetError(
                    f"each of `polygons` must have shape (n, 2) with n >= 3, not {polygon.shape}"
                )

    @classmethod
    def from_unchecked(
        cls, polygons: list[np.ndarray], scores: np.ndarray, width: int, height: int
    ) -> "Detections":
        """Wrap the arrays without validation or dtype conversion.

        The inference stages use this: it has no cost per polygon, and keeps their float64
        coordinates until the final result is built.
        """
        detections = object.__new__(cls)
        vars(detections).update(polygons=polygons, scores=scores, width=width, height=height)
        return detections

    @staticmethod
    def from_dict(record: Mapping[str, Any]) -> "Detections":
        """Parse the result of `to_dict`, or a record of `textdet detect`. Other keys are ignored.

        Raises:
            TextdetError: If a key is missing, or a value has the wrong type or shape.
        """
        try:
            words = record["detections"]
            polygons = [np.array(word["polygon"], np.float32) for word in words]
            scores = np.array([float(word["score"]) for word in words])
            width, height = int(record["width"]), int(record["height"])
        except KeyError as error:
            raise TextdetError(f"`record` lacks the key {error}") from error
        except (TypeError, ValueError, OverflowError) as error:
            raise TextdetError(f"`record` is not a detection record: {error}") from error
        if min(width, height) < 1 or not all(np.isfinite(x).all() for x in [scores, *polygons]):
            raise TextdetError("`record` must have a positive size, and finite polygons and scores")
        return Detections(polygons, scores, width, height)

    def with_polygons(self, polygons: list[np.ndarray], scores: np.ndarray) -> "Detections":
        """Return other polygons and scores for the same image, unchecked as in `from_unchecked`."""
        detections = object.__new__(type(self))
        vars(detections).update(vars(self), polygons=polygons, scores=scores)
        return detections

    def __len__(self) -> int:
        return len(self.polygons)

    def __iter__(self) -> Iterator[Detection]:
        return map(Detection, self.polygons, self.scores.tolist())

    def __getitem__(self, key: int | slice | Sequence[int] | np.ndarray) -> "Detections":
        indices = np.atleast_1d(np.arange(len(self))[key])
        return self.with_polygons([self.polygons[index] for index in indices], self.scores[indices])

    def __repr__(self) -> str:
        return f"Detections({len(self)} words in {self.width} x {self.height})"

    @property
    def boxes(self) -> np.ndarray:
        """(words, 4) axis-aligned bounding boxes: left, top, right, bottom."""
        boxes = [[*polygon.min(0), *polygon.max(0)] for polygon in self.polygons]
        return np.array(boxes, np.float32).reshape(-1, 4)

    @property
    def rotated_boxes(self) -> np.ndarray:
        """(words, 4, 2) minimum-area rectangles, clockwise from the corner where a word starts."""
        boxes = [compute_rotated_box(polygon) for polygon in self.polygons]
        return np.array(boxes, np.float32).reshape(-1, 4, 2)

    @property
    def line_numbers(self) -> np.ndarray:
        """(words,) index of each word's text line, from 0 in reading order."""
        line_numbers = np.zeros(len(self), int)
        for line_number, word_indices in enumerate(compute_reading_order(self.polygons)):
            line_numbers[word_indices] = line_number
        return line_numbers

    def lines(self) -> list["Detections"]:
        """Return one `Detections` per text line, in reading order."""
        return [self[word_indices] for word_indices in compute_reading_order(self.polygons)]

    def merge_lines(self) -> "Detections":
        """Return one polygon per text line, in reading order, with its words' mean score."""
        lines = compute_reading_order(self.polygons)
        return self._build_merged([self._merge_line(line) for line in lines], lines)

    def merge_blocks(self) -> "Detections":
        """Return one polygon per paragraph or block, in reading order, as `merge_lines` does."""
        blocks = compute_block_order(self.polygons)
        polygons = [merge_block_polygons(list(map(self._merge_line, block))) for block in blocks]
        word_groups = [[word for line in block for word in line] for block in blocks]
        return self._build_merged(polygons, word_groups)

    def merge_to_level(self, level: str) -> "Detections":
        """Return these words, `merge_lines()` or `merge_blocks()`: "word", "line" or "block"."""
        if level == "word":
            return self
        if level not in ("line", "block"):
            raise TextdetError(f"`level` must be word, line or block, not {level}")
        return self.merge_lines() if level == "line" else self.merge_blocks()

    def mask(self, margin: float = 0.2) -> np.ndarray:
        """Return the (height, width) bool mask of the polygons, grown by `margin` text heights.

        Raises:
            TextdetError: If `margin` is out of range.
        """
        if not 0 <= margin <= MAX_MASK_MARGIN:
            raise TextdetError(f"`margin` must be from 0 to {MAX_MASK_MARGIN}, not {margin}")
        return rasterize_text_mask(self.polygons, (self.height, self.width), margin)

    def crops(self, image: ImageLike, height: int = 48, margin: float = 0.1) -> list[np.ndarray]:
        """Extract one rectified crop per word, as input for a text recognizer.

        Args:
            image: The image that these detections are from.
            height: The height of each crop, in pixels.
            margin: The border around each word, in text heights.

        Returns:
            One (height, width, 3) uint8 RGB array per word. The widths vary.

        Raises:
            TextdetError: If `image` has another size, or `height` or `margin` is out of range.
        """
        if not 1 <= height <= MAX_CROP_HEIGHT:
            raise TextdetError(f"the crop height must be from 1 to {MAX_CROP_HEIGHT}, not {height}")
        if not 0 <= margin <= MAX_CROP_MARGIN:
            raise TextdetError(f"the crop margin must be from 0 to {MAX_CROP_MARGIN}, not {margin}")
        pixels = self._load_matching_image(image)
        return [rectify_text_region(pixels, polygon, height, margin) for polygon in self.polygons]

    def draw(self, image: ImageLike) -> np.ndarray:
        """Return a (height, width, 3) uint8 RGB copy of `image` with the polygons drawn on it.

        Raises:
            TextdetError: If `image` has another size than the image of these detections.
        """
        return draw_polygons(self._load_matching_image(image), self.polygons)

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON-serializable record that `textdet detect` prints."""
        records = [
            {"polygon": polygon.astype(float).round(2).tolist(), "score": round(score, 4)}
            for polygon, score in self
        ]
        return {"width": self.width, "height": self.height, "detections": records}

    def to_supervision(self, with_masks: bool = False) -> Any:
        """Convert to a `supervision.Detections` with boxes, rotated boxes and the class "text".

        Args:
            with_masks: Whether to add the polygons as masks, of width x height bytes per word.

        Raises:
            TextdetError: If supervision is not installed.
        """
        supervision = import_optional("supervision", "supervision")
        masks = None
        if with_masks:
            masks = np.zeros((len(self), self.height, self.width), bool)
            for index, polygon in enumerate(self.polygons):
                masks[index] = rasterize_text_mask([polygon], (self.height, self.width), 0)
        return supervision.Detections(
            xyxy=self.boxes,
            mask=masks,
            confidence=self.scores.astype(np.float32),
            class_id=np.zeros(len(self), int),
            data={"class_name": np.full(len(self), "text"), "xyxyxyxy": self.rotated_boxes},
        )

    def _merge_line(self, word_indices: list[int]) -> np.ndarray:
        return merge_line_polygons([self.polygons[index] for index in word_indices])

    def _build_merged(self, polygons: list[np.ndarray], groups: list[list[int]]) -> "Detections":
        scores = np.array([self.scores[word_indices].mean() for word_indices in groups])
        return Detections(polygons, scores, self.width, self.height, self.preview)

    def _load_matching_image(self, image: ImageLike) -> np.ndarray:
        pixels = load_image(image)
        if pixels.shape[:2] != (self.height, self.width):
            raise TextdetError(
                f"`image` is {pixels.shape[1]} x {pixels.shape[0]} pixels, but the detections are "
                f"from an image of {self.width} x {self.height}: pass that image"
            )
        return pixels

    def _repr_png_(self) -> bytes | None:
        """Render the result for IPython's rich display."""
        if self.preview is None:
            return None
        scale_xy = np.divide(self.preview.shape[1::-1], (self.width, self.height))
        polygons = [polygon * scale_xy for polygon in self.polygons]
        return encode_image(draw_polygons(self.preview, polygons), "PNG")
