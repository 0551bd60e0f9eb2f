"""Forms: field labels, values, underlines, boxes, check boxes and dotted leaders."""

import cv2

from tf_textdet.data.synth.documents.paragraphs import fill_line
from tf_textdet.data.synth.documents.region import Region
from tf_textdet.data.synth.documents.sampling import sample_log_uniform
from tf_textdet.data.synth.documents.text import TextSampler
from tf_textdet.data.synth.documents.typeface import Typeface

_HANDWRITING_PROBABILITY = 0.25
_EMPTY_FIELD_PROBABILITY = 0.15
_CHECKED_PROBABILITY = 0.35
_FIELD_WEIGHTS = {"underline": 8, "plain": 5, "box": 3, "leader": 2, "check_box": 2, "sentence": 2}


def _draw_check_boxes(
    region: Region, text: TextSampler, typeface: Typeface, x: float, right: float, baseline: float
) -> None:
    em = typeface.font_size
    side = em * region.random.uniform(0.7, 1)
    while True:
        words = typeface.render_line(text.sample_phrase(1))
        if x + side + em + typeface.measure_line(words) > right:
            return
        region.draw_rectangle((x, baseline - side), (x + side, baseline))
        if region.sample_event(_CHECKED_PROBABILITY):
            vertex = x + 0.4 * side, baseline - 0.15 * side
            region.draw_segment((x + 0.1 * side, baseline - 0.5 * side), vertex)
            region.draw_segment(vertex, (x + 1.05 * side, baseline - 1.05 * side))
        x = region.draw_words(typeface, words, x + side + 0.5 * em, baseline) + 1.3 * em


def _draw_leader(region: Region, start_x: float, end_x: float, baseline: float, em: float) -> None:
    dot_size = max(round(em / 9), 1)
    for x in range(int(start_x), int(end_x), dot_size * region.random.randint(3, 5)):
        region.draw_rectangle(
            (x, baseline - 1), (x + dot_size - 1, baseline - dot_size), cv2.FILLED
        )


class _Form:
    """The typefaces and spacing that the fields of one form share."""

    def __init__(self, region: Region, text: TextSampler) -> None:
        random = region.random
        self.region = region
        self.label_text = text
        self.label_typeface = text.sample_typeface(min(text.sample_font_size(), 26))
        self.em = self.label_typeface.font_size
        self.value_text = text.switch_script()
        if region.sample_event(_HANDWRITING_PROBABILITY):
            font_size = self.em * random.uniform(1.1, 1.4)
            self.value_typeface = self.value_text.sample_typeface(font_size, "handwriting")
        else:
            font_size = max(self.em * random.uniform(0.9, 1.2), 9)
            self.value_typeface = self.value_text.sample_typeface(font_size)
        self.max_em = max(self.em, self.value_typeface.font_size)
        is_shaped = self.label_typeface.shaped
        self.pitch = self.max_em * sample_log_uniform(random, 1.55 if is_shaped else 1.3, 2.8)
        self.uppercase = random.choice([True, False])
        self.label_suffix = "" if is_shaped else random.choice([":", ":", ":", "", "."])

    def draw_field(self, kind: str, row_index: int, left: float, width: float) -> None:
        """Draw a label and its value. `kind` is a key of `_FIELD_WEIGHTS`."""
        region = self.region
        em = self.em
        baseline = (row_index + 0.5) * self.pitch + 0.3 * self.max_em
        right = left + width - em
        x = self._draw_label(kind, left, width, baseline)
        if kind == "check_box":
            _draw_check_boxes(
                region, self.label_text, self.label_typeface, x + em / 2, right, baseline
            )
        if kind in ("check_box", "sentence") or x > right - em:
            return
        value_left = self._draw_value(x, right, baseline, align_right=kind == "leader")
        if kind == "underline":
            y = baseline + region.random.uniform(0, 0.2) * em
            region.draw_segment((x - 0.2 * em, y), (right, y))
        elif kind == "box":
            top = row_index * self.pitch
            region.draw_rectangle((left, top), (left + width, top + self.pitch))
        elif kind == "leader":
            _draw_leader(region, x, value_left - 0.5 * em, baseline, em)

    def _draw_label(self, kind: str, left: float, width: float, baseline: float) -> float:
        """Draw a field's label, and return the x at which its value may start."""
        typeface = self.label_typeface
        phrase = self.label_text.sample_phrase(3, self.uppercase)
        words = typeface.render_line(phrase + self.label_suffix)
        if kind == "sentence":
            words = fill_line(self.label_text, typeface, width - 1.5 * self.em)
        while words and typeface.measure_line(words) > width - 1.4 * self.em:
            words.pop(0)
        label_right = self.region.draw_words(typeface, words, left + 0.35 * self.em, baseline)
        return label_right + max(typeface.space_width, 0.45 * self.max_em)

    def _draw_value(self, left: float, right: float, baseline: float, align_right: bool) -> float:
        """Draw a field's value between `left` and `right`, and return the x at which it starts."""
        random = self.region.random
        typeface = self.value_typeface
        value = random.choice([self.value_text.sample_value(), self.value_text.sample_phrase(3)])
        words = typeface.render_line(value)
        if self.region.sample_event(_EMPTY_FIELD_PROBABILITY):
            words = []
        words = typeface.truncate_line(words, right - left)
        free_width = right - left - typeface.measure_line(words)
        indent = free_width if align_right else min(free_width, 3 * self.em) * random.random()
        baseline += random.uniform(-0.12, 0.05) * self.em
        self.region.draw_words(typeface, words, left + indent, baseline)
        return left + indent


def draw_form(region: Region, text: TextSampler) -> None:
    """Draw rows of fields, of up to three kinds."""
    random = region.random
    form = _Form(region, text)
    kinds = random.choices(list(_FIELD_WEIGHTS), list(_FIELD_WEIGHTS.values()), k=3)
    for row_index in range(int(region.height / form.pitch)):
        field_count = random.randint(1, max(int(region.width / form.em / 15), 1))
        field_width = (region.width - 2) / field_count
        kind = random.choice(kinds)
        for field_index in range(field_count):
            form.draw_field(kind, row_index, 1 + field_index * field_width, field_width)
