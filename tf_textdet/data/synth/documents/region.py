"""A rectangular part of a page, with drawing operations that record word labels."""

from dataclasses import dataclass, field
from random import Random

import cv2
import numpy as np

from tf_textdet.data.synth.documents.typeface import TextMask, Typeface

Point = tuple[float, float]
_LABEL_MARGIN_EM = 0.09
_MIN_LABEL_WIDTH_EM = 0.42
_MIN_LABEL_HEIGHT_EM = 0.62
_MIN_WORD_GAP_EM = 0.17  # Italic overhangs can otherwise close the space between words.
_PUNCTUATION = frozenset("-\u2013\u2014\u2212.,:;*'\"/|_=+()<>")


@dataclass
class Region:
    """Views of a page's coverage mask and its RGB layers, and the labels drawn so far.

    Labels are quadrilaterals in region coordinates, clockwise from the text's top left corner.
    """

    mask: np.ndarray
    foreground: np.ndarray
    background: np.ndarray
    random: Random
    quadrilaterals: list[list[Point]] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    ignore_regions: list[list[Point]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.height, self.width = self.mask.shape

    def sample_event(self, probability: float) -> bool:
        return self.random.random() < probability

    def add_labels(self, part: "Region", offset_xy: Point) -> None:
        """Add the labels of `part`, a view whose top left corner is at `offset_xy`."""
        self.quadrilaterals += (np.reshape(part.quadrilaterals, (-1, 4, 2)) + offset_xy).tolist()
        self.ignore_regions += (np.reshape(part.ignore_regions, (-1, 4, 2)) + offset_xy).tolist()
        self.texts += part.texts

    def is_blank(self, left: float, top: float, right: float, bottom: float) -> bool:
        rows = slice(max(int(top), 0), max(int(bottom) + 1, 0))
        return not self.mask[rows, max(int(left), 0) : max(int(right) + 1, 0)].any()

    def paste_mask(self, mask: np.ndarray, left: float, top: float) -> bool:
        """Draw `mask` without a label, if it fits entirely. Return whether it was drawn."""
        height, width = mask.shape
        x, y = round(left), round(top)
        if not mask.size or x < 0 or y < 0 or x + width > self.width or y + height > self.height:
            return False
        target = self.mask[y : y + height, x : x + width]
        np.maximum(target, mask, out=target)
        return True

    def paste_word(
        self, word: TextMask, left: float, top: float, font_size: float, quarter_turns: int = 0
    ) -> None:
        """Draw and label `word`, rotated counterclockwise, with its mask's corner at (left, top).

        A word that does not fit is omitted. A token of punctuation alone is an ignore region.
        """
        mask = np.rot90(word.mask, quarter_turns) if quarter_turns else word.mask
        if not self.paste_mask(mask, left, top):
            return
        height, width = mask.shape
        min_width, min_height = _MIN_LABEL_WIDTH_EM, _MIN_LABEL_HEIGHT_EM
        if quarter_turns % 2:
            min_width, min_height = min_height, min_width
        margin = max(_LABEL_MARGIN_EM * font_size - 0.3, 0)  # Antialiasing adds about 0.3 px.
        margin_x = max(margin, (min_width * font_size - width) / 2)
        margin_y = max(margin, (min_height * font_size - height) / 2)
        x0, x1 = round(left) - margin_x, round(left) + width + margin_x
        y0, y1 = round(top) - margin_y, round(top) + height + margin_y
        corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
        if _PUNCTUATION.issuperset(word.text):
            self.ignore_regions.append(corners)
            return
        first_index = -quarter_turns % 4
        self.quadrilaterals.append(corners[first_index:] + corners[:first_index])
        self.texts.append(word.text)

    def draw_words(
        self,
        typeface: Typeface,
        words: list[TextMask],
        x: float,
        baseline: float,
        alignment: float = 0,
        extra_space: float = 0,
    ) -> float:
        """Draw a line and return its right end. `alignment` is 0 (left), 0.5 or 1 (right of x)."""
        x -= alignment * typeface.measure_line(words)
        space_width = typeface.space_width + extra_space
        min_left = -float(self.width)
        for word in words:
            x = max(x, min_left - word.left)
            min_left = x + word.left + word.mask.shape[1] + _MIN_WORD_GAP_EM * typeface.font_size
            self.paste_word(word, x + word.left, round(baseline) + word.top, typeface.font_size)
            x += word.advance + space_width
        return x - space_width if words else x

    def draw_label(
        self, typeface: Typeface, text: str, center_xy: Point, quarter_turns: int = 0
    ) -> None:
        """Draw one token centered on `center_xy`, unless it would touch anything drawn before."""
        word = typeface.render_word(text)
        height, width = word.mask.shape[:: -1 if quarter_turns % 2 else 1]
        left, top = center_xy[0] - width / 2, center_xy[1] - height / 2
        gap_x, gap_y = (0.5 * typeface.font_size, 1.0)[:: -1 if quarter_turns % 2 else 1]
        if self.is_blank(left - gap_x, top - gap_y, left + width + gap_x, top + height + gap_y):
            self.paste_word(word, left, top, typeface.font_size, quarter_turns)

    def draw_segment(self, start: Point, end: Point, thickness: int = 1, value: int = 255) -> None:
        points = [(round(x), round(y)) for x, y in (start, end)]
        is_oblique = points[0][0] != points[1][0] and points[0][1] != points[1][1]
        line_type = cv2.LINE_AA if is_oblique else cv2.LINE_8
        cv2.line(self.mask, points[0], points[1], value, thickness, line_type)

    def draw_rectangle(
        self, start: Point, end: Point, thickness: int = 1, value: int = 255
    ) -> None:
        """A negative `thickness` fills the rectangle."""
        points = [(round(x), round(y)) for x, y in (start, end)]
        cv2.rectangle(self.mask, points[0], points[1], value, thickness)

    def shade_rectangle(self, start: Point, end: Point, strength: float) -> None:
        """Blend the background towards the text color. Above 0.5 the text color is inverted."""
        rows = slice(max(round(start[1]), 0), max(round(end[1]), 0))
        columns = slice(max(round(start[0]), 0), max(round(end[0]), 0))
        text_color = self.foreground[-1, -1].astype(float)
        paper_color = self.background[-1, -1].astype(float)
        self.background[rows, columns] = paper_color + strength * (text_color - paper_color)
        if strength > 0.5:
            self.foreground[rows, columns] = paper_color
