"""The package's pixel limit applies in place of Pillow's."""

import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image
from support.images import encode_pages, encode_pillow_image

from tf_textdet import TextdetError
from tf_textdet.images import limits
from tf_textdet.images.decoding import iterate_pages
from tf_textdet.images.pillow_plugins import open_pillow_image

pytestmark = pytest.mark.filterwarnings("error::PIL.Image.DecompressionBombWarning")
FRAMES = [Image.new("RGB", (40, 30), color) for color in ("red", "green", "blue")]
PIXEL_COUNT = 40 * 30


def create_png_header(width, height):
    """Create a PNG file that declares this size and has no pixel data."""
    chunk = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    checksum = struct.pack(">I", zlib.crc32(chunk))
    return b"\x89PNG\r\n\x1a\n\0\0\0\r" + chunk + checksum + b"\0\0\0\0IDAT"


def decode_pages(data):
    return [image.get_pixels() for image in iterate_pages(data)]


FILES = {
    **{
        format: encode_pillow_image(FRAMES[0], format)
        for format in ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM", "AVIF")
    },
    "multi-page TIFF": encode_pages(FRAMES, "TIFF", compression="tiff_lzw"),
    "GIF disposed to background": encode_pages(FRAMES, "GIF", disposal=2),
    "GIF disposed to previous": encode_pages(FRAMES, "GIF", disposal=3),
    "animated PNG": encode_pages(FRAMES, "PNG", disposal=1, blend=1),
    "animated WEBP": encode_pages(FRAMES, "WEBP"),
    "MPO": encode_pages(FRAMES, "MPO"),
}


@pytest.mark.parametrize("data", FILES.values(), ids=FILES)
@pytest.mark.parametrize("pillow_limit", [PIXEL_COUNT - 1, 1], ids=["warning", "error"])
def test_pillow_limit_does_not_apply(monkeypatch, data, pillow_limit):
    expected_pages = decode_pages(data)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", pillow_limit)
    assert np.array_equal(decode_pages(data), expected_pages)


@pytest.mark.parametrize("data", FILES.values(), ids=FILES)
def test_package_limit_applies(monkeypatch, data):
    monkeypatch.setattr(limits, "MAX_PIXELS", PIXEL_COUNT - 1)
    with pytest.raises(TextdetError, match="40 x 30 pixels is over the limit"):
        decode_pages(data)


def test_package_limit_applies_to_later_page(monkeypatch):
    data = encode_pages([Image.new("RGB", (4, 3)), *FRAMES], "TIFF")
    monkeypatch.setattr(limits, "MAX_PIXELS", PIXEL_COUNT - 1)
    with pytest.raises(TextdetError, match="40 x 30 pixels is over the limit"):
        decode_pages(data)


def test_pillow_limit_still_applies_to_calling_program(monkeypatch):
    image = Image.open(io.BytesIO(FILES["TIFF"]))
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1)
    decode_pages(FILES["TIFF"])
    with pytest.raises(Image.DecompressionBombError):
        image.load()


def test_header_of_250_megapixels_is_accepted():
    assert open_pillow_image(create_png_header(25_000, 10_000)).size == (25_000, 10_000)


def test_header_over_250_megapixels_is_rejected_before_decoding(detector):
    with pytest.raises(TextdetError, match="over the limit of 250 megapixels"):
        detector(create_png_header(25_000, 10_001))


@pytest.mark.slow
def test_tiff_of_250_megapixels_is_decoded():
    data = encode_pillow_image(Image.new("1", (25_000, 10_000), 255), "TIFF", compression="group4")
    assert open_pillow_image(data).getpixel((24_999, 9_999)) == 255
