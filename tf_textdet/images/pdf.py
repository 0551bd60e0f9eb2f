"""Rendering PDF pages."""

import threading
from collections.abc import Iterator

from tf_textdet.images.color import pillow_to_rgb
from tf_textdet.images.lazy_image import LazyImage
from tf_textdet.images.limits import check_pixel_limit
from tf_textdet.utils.imports import import_optional

PDF_DPI = 200
_PIXELS_PER_POINT = PDF_DPI / 72
_PDFIUM_LOCK = threading.RLock()  # PDFium is not thread-safe.


def iterate_pdf_pages(data: bytes, name: str) -> Iterator[LazyImage]:
    """Yield each page of the PDF file `data`, rendered at `PDF_DPI`.

    Raises:
        TextdetError: If pypdfium2 is not installed or a page is over the pixel limit.
    """
    with _PDFIUM_LOCK:
        document = import_optional("pypdfium2", "formats").PdfDocument(data)
        document.init_forms()  # Without it, the values of form fields are not rendered.
        page_count = len(document)
    try:
        for index in range(page_count):
            with _PDFIUM_LOCK:
                page = document[index]
                check_pixel_limit(*(side * _PIXELS_PER_POINT for side in page.get_size()))
                bitmap = page.render(scale=_PIXELS_PER_POINT)
                pixels = pillow_to_rgb(bitmap.to_pil())
                bitmap.close()
                page.close()
            yield LazyImage(pixels, name, index + 1 if page_count > 1 else None)
    finally:
        with _PDFIUM_LOCK:
            document.close()
