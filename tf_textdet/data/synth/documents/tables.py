"""Tables with one value type per column, and receipts."""

from tf_textdet.data.synth.documents.paragraphs import fill_line
from tf_textdet.data.synth.documents.region import Region
from tf_textdet.data.synth.documents.sampling import sample_key, sample_log_uniform
from tf_textdet.data.synth.documents.text import TextSampler
from tf_textdet.data.synth.documents.typeface import TextMask, Typeface
from tf_textdet.data.synth.values import generate_value, sample_pattern

_DIGIT_TABLE_PROBABILITY = 0.2
_UNIFORM_TABLE_PROBABILITY = 0.35
_TEXT_COLUMN_PROBABILITY = 0.22
_HEADER_PROBABILITY = 0.4
_STRIPE_PROBABILITY = 0.15
_EMPTY_CELL_PROBABILITY = 0.03
_SEPARATOR_PROBABILITY = 0.12
_CENTERED_LINE_PROBABILITY = 0.15
_MIN_RULED_PITCH_EM = 1.25
_NUMERIC_KINDS = (
    "integer decimal signed signed range range grouped grouped price percentage".split()
)
_RULE_WEIGHTS = {"none": 42, "grid": 36, "rows": 12, "columns": 5, "header": 5}


def _sample_shared_kinds(region: Region) -> list[str]:
    """Return the one kind of value that all columns hold, or no kind if the columns differ."""
    if region.sample_event(_DIGIT_TABLE_PROBABILITY):
        return ["digit"]
    if region.sample_event(_UNIFORM_TABLE_PROBABILITY):
        return [region.random.choice(_NUMERIC_KINDS)]
    return []


def _sample_number_column(
    numbers: TextSampler, kinds: list[str], row_count: int, has_header: bool
) -> list[str]:
    pattern = sample_pattern(numbers.random, *kinds)
    values = [generate_value(pattern, numbers.random) for _ in range(row_count)]
    if has_header:
        values[0] = numbers.sample_word()[:7].capitalize()
    return values


def _draw_column(
    region: Region,
    typeface: Typeface,
    cells: list[list[TextMask]],
    x: float,
    baselines: list[float],
    alignment: float,
) -> None:
    for words, baseline in zip(cells, baselines, strict=True):
        if not region.sample_event(_EMPTY_CELL_PROBABILITY):
            region.draw_words(typeface, words, x, baseline, alignment)


def draw_table(region: Region, text: TextSampler) -> None:
    """Draw columns of phrases or numbers until two do not fit, and then the rules."""
    random = region.random
    numbers = text.switch_script()
    text_typeface = text.sample_typeface()
    em = text_typeface.font_size
    is_primary_script = text.script is numbers.script
    number_typeface = text_typeface if is_primary_script else numbers.sample_typeface(em)
    em = max(em, number_typeface.font_size)
    rules = sample_key(random, _RULE_WEIGHTS)
    min_pitch = _MIN_RULED_PITCH_EM if rules in ("grid", "rows") else 1.08
    pitch = em * sample_log_uniform(random, min_pitch if is_primary_script else 1.5, 2.4)
    gap = em * sample_log_uniform(random, 0.6 if is_primary_script else 1.1, 3)
    row_count = int((region.height - 3) / pitch)
    shared_kinds = _sample_shared_kinds(region)
    if shared_kinds == ["digit"]:
        gap = max(gap, 0.75 * em)
    has_header = shared_kinds != ["digit"] and region.sample_event(_HEADER_PROBABILITY)
    table_alignment = random.choice([0, 0.5, 1, 1])
    text_probability = _TEXT_COLUMN_PROBABILITY * (1 if is_primary_script else 2)
    baselines = [1 + (index + 0.5) * pitch + 0.33 * em for index in range(row_count)]
    edges = [1.0]
    overflow_count = 0
    while row_count and overflow_count < 2:
        probability = text_probability * (2 if len(edges) == 1 else 1)
        if not shared_kinds and region.sample_event(probability):
            typeface = text_typeface
            alignment = 0.0
            values = [text.sample_phrase(2) for _ in range(row_count)]
        else:
            typeface = number_typeface
            alignment = table_alignment
            values = _sample_number_column(numbers, shared_kinds, row_count, has_header)
        cells = [typeface.render_line(value) for value in values]
        width = max(map(typeface.measure_line, cells))
        if edges[-1] + width + gap > region.width - 1:
            overflow_count += 1
            continue
        x = edges[-1] + gap / 2 + alignment * width
        _draw_column(region, typeface, cells, x, baselines, alignment)
        edges.append(edges[-1] + width + gap)
    row_edges = [1 + index * pitch for index in range(row_count + 1)]
    _draw_rules(region, rules, edges, row_edges, em, has_header)


def _draw_rules(
    region: Region, rules: str, xs: list[float], ys: list[float], em: float, has_header: bool
) -> None:
    random = region.random
    thickness = random.choice([1, 1, 2]) if em > 18 else 1
    value = random.choice([255, 255, random.randint(60, 220)])
    for y in {"grid": ys, "rows": ys, "header": ys[:2] + ys[-1:]}.get(rules, []):
        region.draw_segment((xs[0], y), (xs[-1], y), thickness, value)
    for x in xs if rules in ("grid", "columns") else []:
        region.draw_segment((x, ys[0]), (x, ys[-1]), thickness, value)
    if len(ys) < 3 or ys[1] - ys[0] < 1.35 * em:
        return
    if region.sample_event(_STRIPE_PROBABILITY):
        for top, bottom in zip(ys[1::2], ys[2::2], strict=False):
            region.shade_rectangle((xs[0], top), (xs[-1], bottom), 0.12)
    if has_header:
        region.shade_rectangle((xs[0], ys[0]), (xs[-1], ys[1]), random.choice([0, 0.2, 0.9]))


def draw_receipt(region: Region, text: TextSampler) -> None:
    """Draw monospace rows: items with right-aligned prices, centered lines and separators."""
    random = region.random
    text = text.switch_script()
    typeface = text.sample_typeface(category="monospace")
    em = typeface.font_size
    pitch = em * sample_log_uniform(random, 1.08, 1.9)
    width = min(region.width - 2, em * random.uniform(14, 30))
    uppercase = random.choice([True, True, False])
    patterns = [sample_pattern(random, "price"), "~.00"]
    prefix_pattern = random.choice(["", "", "9", "9x", "000000", "9 @"])
    for row_index in range(int((region.height - 0.4 * em) / pitch)):
        baseline = em + row_index * pitch
        if region.sample_event(_SEPARATOR_PROBABILITY):
            dash = typeface.render_word(random.choice("-=-."))
            for index in range(int(width / max(dash.advance, 2))):
                region.paste_mask(dash.mask, index * dash.advance, baseline + dash.top)
        elif region.sample_event(_CENTERED_LINE_PROBABILITY):
            words = fill_line(text, typeface, width * random.uniform(0.5, 1), uppercase)
            region.draw_words(typeface, words, width / 2, baseline, 0.5)
        else:
            price = typeface.render_line(generate_value(random.choice(patterns), random))
            region.draw_words(typeface, price, width, baseline, 1)
            prefix = generate_value(prefix_pattern, random)
            words = typeface.render_line(f"{prefix} {text.sample_phrase(3, uppercase)}")
            while words and typeface.measure_line(words + price) > width - 1:
                words.pop()
            region.draw_words(typeface, words, 1, baseline)
