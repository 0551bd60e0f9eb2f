import io

import numpy as np
import pytest
from PIL import Image
from support.helpers import compute_f_score, render_sign
from support.images import encode_pages, encode_pillow_image

from tf_textdet import TextdetError, load_image
from tf_textdet.images.decoding import iterate_pages, open_image

IMAGE, BOXES = render_sign()
RGB = np.asarray(IMAGE)
GRAY = np.asarray(IMAGE.convert("L"))
BLANK_IMAGE = Image.new("RGB", IMAGE.size, "white")


def create_transparent_image(gray_level):
    """Create a uniform image whose text is only in its alpha channel."""
    return Image.fromarray(np.dstack([np.full_like(RGB, gray_level), 255 - GRAY]))


SOURCES = {
    **{
        format: encode_pillow_image(IMAGE, format)
        for format in ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM", "AVIF")
    },
    "gray": encode_pillow_image(IMAGE.convert("L"), "JPEG"),
    "1-bit": encode_pillow_image(IMAGE.convert("1", dither=0), "TIFF", compression="group4"),
    "palette": encode_pillow_image(IMAGE.quantize(16), "PNG"),
    "CMYK": encode_pillow_image(IMAGE.convert("CMYK"), "JPEG"),
    "16-bit": encode_pillow_image(Image.fromarray(GRAY * np.uint16(200) + np.uint16(9000)), "PNG"),
    "12-bit": encode_pillow_image(Image.fromarray(GRAY * np.uint16(14) + np.uint16(400)), "TIFF"),
    "dark on transparent": encode_pillow_image(create_transparent_image(0), "PNG"),
    "light on transparent": encode_pillow_image(create_transparent_image(255), "PNG"),
    "palette on transparent": encode_pillow_image(create_transparent_image(0).quantize(8), "PNG"),
    "Pillow image": IMAGE,
    "gray array": GRAY,
    "RGBA array": np.asarray(create_transparent_image(255)),
    "float array": RGB / 255,
    "float array to 255": RGB.astype(np.float32),
    "zero-centered array": RGB / 127.5 - 1,
    "integer array": RGB.astype(np.int64),
    "binary uint8 array": (GRAY > 127).astype(np.uint8),
    "strided array": np.asfortranarray(RGB[..., ::-1])[..., ::-1],
}


@pytest.fixture(params=["TIFF", "GIF", "PDF"])
def two_page_file(request):
    if request.param == "PDF":
        pytest.importorskip("pypdfium2")
    return encode_pages([BLANK_IMAGE, IMAGE], request.param, resolution=200)


@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
def test_words_are_detected_in_every_source_type(detector, source):
    assert compute_f_score(BOXES, detector(source).polygons) == 1


def test_pdf_form_value_is_rendered(detector):
    pytest.importorskip("pypdfium2")
    document = b"""%PDF-1.7
1 0 obj <</Type/Catalog /Pages 2 0 R /AcroForm <</Fields[4 0 R] /NeedAppearances true>>>> endobj
2 0 obj <</Type/Pages /Kids[3 0 R] /Count 1>> endobj
3 0 obj <</Type/Page /Parent 2 0 R /MediaBox[0 0 200 100] /Annots[4 0 R]>> endobj
4 0 obj <</Subtype/Widget /FT/Tx /T(a) /V(Invoice) /DA(/Helv 18 Tf 0 g) /Rect[20 30 180 70]>> endobj
trailer <</Root 1 0 R>>
"""
    assert len(detector(document)) == 1


def test_words_are_detected_in_heic(detector):
    buffer = io.BytesIO()
    pytest.importorskip("pillow_heif").from_pillow(IMAGE).save(buffer)
    assert compute_f_score(BOXES, detector(buffer.getvalue()).polygons) == 1


def test_iterate_pages_yields_every_page(detector, two_page_file):
    word_counts = [(image.page, len(detector(image))) for image in iterate_pages(two_page_file)]
    assert word_counts == [(1, 0), (2, 3)]


def test_detector_rejects_multi_page_file(detector, two_page_file):
    with pytest.raises(TextdetError, match="several pages"):
        detector(two_page_file)


def test_mpo_is_read_as_its_first_frame():
    data = encode_pages([IMAGE, BLANK_IMAGE], "MPO")
    assert np.array_equal(load_image(data), Image.open(io.BytesIO(data)))


def test_jpeg_is_decoded_again_for_higher_resolution():
    data = encode_pillow_image(IMAGE.resize((1920, 1040)), "JPEG")
    image = open_image(data)
    assert np.abs(image.get_scaled_pixels(0.25).astype(int) - RGB).mean() < 3
    assert np.array_equal(image.get_pixels(), np.asarray(Image.open(io.BytesIO(data))))


@pytest.mark.parametrize(
    ("source", "expected_message"),
    [
        ("missing.jpg", "missing.jpg: No such file"),
        (b"", "not an image"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not an image"),
        (SOURCES["JPEG"][:3000], "truncated"),
        (np.zeros((0, 9, 3)), "must be"),
        (np.zeros((3, 40, 50)), "must be"),
        (np.zeros(9), "must be"),
        (np.full((9, 9), np.nan), "NaN"),
        (None, "expected a path"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_invalid_source_error_names_cause(detector, source, expected_message):
    with pytest.raises(TextdetError, match=expected_message):
        detector(source)
