"""Dot-matrix and seven-segment print."""

import cv2
import numpy as np

from tf_textdet.data.synth.documents.region import Region
from tf_textdet.data.synth.documents.sampling import sample_log_uniform
from tf_textdet.data.synth.documents.text import TextSampler
from tf_textdet.data.synth.documents.typeface import TextMask, Typeface, crop_text_mask

# A character, then its 7 rows from the top, each a base-32 digit whose 5 bits are the dots.
_DOT_ROWS = {
    entry[0]: entry[1:]
    for entry in (
        "0ehjlphe 14c4444e 2eh1248v 3v2421he 426aiv22 5vgu11he 668guhhe 7v124888 8ehhehhe "
        "9ehhf12c Aehhvhhh Buhhuhhu Cehggghe Dsihhhis Evgguggv Fvgguggg Gehgnhhf Hhhhvhhh "
        "Ie44444e J72222ic Khikokih Lggggggv Mhrllhhh Nhhpljhh Oehhhhhe Puhhuggg Qehhhlid "
        "Ruhhukih Sfgge11u Tv444444 Uhhhhhhe Vhhhhha4 Whhhllla Xhha4ahh Yhhha444 Zv1248gv "
        ".00000cc ,0000c48 :0cc0cc0 -000v000 /01248g0 +044v440 %op248j3 $4fke5u4"
    ).split()
}
_SEGMENT_ENDPOINTS = {
    "a": ((0, 0), (1, 0)),
    "b": ((1, 0), (1, 1)),
    "c": ((1, 1), (1, 2)),
    "d": ((0, 2), (1, 2)),
    "e": ((0, 1), (0, 2)),
    "f": ((0, 0), (0, 1)),
    "g": ((0, 1), (1, 1)),
}
_SEGMENTS = {
    entry[0]: entry[1:]
    for entry in (
        "0abcdef 1bc 2abdeg 3abcdg 4bcfg 5acdfg 6acdefg 7abc 8abcdefg 9abcdfg -g . :"
    ).split()
}
_SEVEN_SEGMENT_PROBABILITY = 0.35
_RASTER_SIZE = 64
_BASELINE = 56


class DisplayTypeface(Typeface):
    """A typeface whose glyphs are drawn from dots or segments, with random proportions."""

    def __init__(self, text: TextSampler, font_size: float, segmented: bool) -> None:
        random = text.random
        super().__init__(text.sample_typeface().font, font_size)
        self.raster_size = _RASTER_SIZE
        self._scale = font_size / _RASTER_SIZE
        self._segmented = segmented
        self._dot_pitch = random.uniform(6.2, 8.8)
        self._dot_radius = self._dot_pitch * random.uniform(0.27, 0.5)
        self._square_dots = random.choice([True, False, False])
        self._stroke_width = random.randint(3, 7)
        self._shear = random.choice([0, random.uniform(0, 0.18)])
        self._spacing = random.uniform(5.8, 7)
        self._glyphs: dict[str, TextMask] = {}

    def has_glyph(self, character: str) -> bool:
        return character in (_SEGMENTS if self._segmented else _DOT_ROWS)

    def get_glyph(self, character: str) -> TextMask:
        if character not in self._glyphs:
            canvas = np.zeros((72, 72), np.uint8)
            draw_glyph = self._draw_segments if self._segmented else self._draw_dots
            advance = draw_glyph(canvas, character)
            self._glyphs[character] = crop_text_mask(character, canvas, (4, _BASELINE), advance)
        return self._glyphs[character]

    def _draw_dots(self, canvas: np.ndarray, character: str) -> float:
        radius = round(16 * self._dot_radius) - 8  # In 1/16 px; antialiasing adds half a pixel.
        for row_index, digit in enumerate(_DOT_ROWS.get(character, "")):
            for column_index, bit in enumerate(f"{int(digit, 32):05b}"):
                if bit == "0":
                    continue
                x = round(16 * (8 + column_index * self._dot_pitch))
                y = 16 * (_BASELINE - 4 - 8 * (6 - row_index) + 1)
                if self._square_dots:
                    corners = (x - radius, y - radius), (x + radius, y + radius)
                    cv2.rectangle(canvas, *corners, 255, -1, cv2.LINE_AA, 4)
                else:
                    cv2.circle(canvas, (x, y), radius, 255, -1, cv2.LINE_AA, 4)
        return self._spacing * self._dot_pitch

    def _draw_segments(self, canvas: np.ndarray, character: str) -> float:
        width = 3.2 * self._dot_pitch
        stroke = self._stroke_width
        if character in ".:":
            for y in (_BASELINE - 2,) if character == "." else (_BASELINE - 14, _BASELINE - 34):
                cv2.circle(canvas, (8, y), stroke // 2 + 1, 255, -1, cv2.LINE_AA)
            return stroke + 10
        for segment in _SEGMENTS.get(character, ""):
            points = np.array(_SEGMENT_ENDPOINTS[segment]) * (width, 23) + (8, _BASELINE - 48)
            points[:, 0] += self._shear * (_BASELINE - points[:, 1])
            direction = (points[1] - points[0]) / np.linalg.norm(points[1] - points[0])
            points += np.outer((1, -1), direction) * (0.7 * stroke + 1)
            start, end = points.round().astype(int).tolist()
            cv2.line(canvas, start, end, 255, stroke, cv2.LINE_AA)
        advance = width + stroke + self._spacing
        return 1.8 * advance if character == " " else advance  # Wider than the gap before a 1.


def draw_display(region: Region, text: TextSampler) -> None:
    """Draw rows of values in a dot-matrix or seven-segment typeface."""
    random = region.random
    text = text.switch_script()
    segmented = region.sample_event(_SEVEN_SEGMENT_PROBABILITY)
    font_size = min(sample_log_uniform(random, 17, 84), region.width / 5)
    typeface = DisplayTypeface(text, font_size, segmented)
    kinds = ["decimal", "time", "integer"]
    if not segmented:
        kinds += ["date", "date", "code", "price"]
    pitch = font_size * random.uniform(1.15, 2)
    for row_index in range(int(region.height / pitch)):
        tokens = [text.sample_value(*kinds) for _ in range(random.randint(1, 4))]
        if not segmented:
            tokens.insert(random.choice([0, 0, 1]), text.sample_word()[: random.randint(2, 8)])
        words = typeface.render_line(" ".join(tokens).upper())
        words = [word for word in words if word.mask.size]
        words = typeface.truncate_line(words, region.width - 4)
        region.draw_words(typeface, words, 2, font_size + row_index * pitch)
