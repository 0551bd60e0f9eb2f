"""Headlines above small print."""

from tf_textdet.data.synth.documents.illegible import draw_illegible_paragraphs
from tf_textdet.data.synth.documents.paragraphs import draw_paragraphs
from tf_textdet.data.synth.documents.region import Region
from tf_textdet.data.synth.documents.sampling import sample_log_uniform
from tf_textdet.data.synth.documents.text import TextSampler

_ILLEGIBLE_BODY_PROBABILITY = 0.3


def draw_headline(region: Region, text: TextSampler) -> None:
    """Draw a line of large text above small print."""
    random = region.random
    font_size = min(sample_log_uniform(random, 24, 150), 0.55 * region.height)
    typeface = text.sample_typeface(font_size, random.choice(["office", "text", "display"]))
    uppercase = random.choice([True, False])
    words = typeface.render_line(text.sample_phrase(3, uppercase))
    words = typeface.truncate_line(words, region.width)
    if not words:
        words = typeface.render_line(text.sample_word()[:4].upper())
    alignment = random.choice([0, 0.5])
    x = 2 + alignment * (region.width - 4)
    region.draw_words(typeface, words, x, 1.05 * typeface.font_size, alignment)
    top = typeface.font_size * random.uniform(1.35, 1.6)
    if region.sample_event(_ILLEGIBLE_BODY_PROBABILITY):
        draw_illegible_paragraphs(region, text, top)
    else:
        draw_paragraphs(region, text, top, min(text.sample_font_size(), 18))
