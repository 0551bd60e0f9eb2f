"""Encoding test images."""

import io


def encode_pillow_image(image, format, **options):
    buffer = io.BytesIO()
    image.save(buffer, format, **options)
    return buffer.getvalue()


def encode_pages(images, format, **options):
    """Encode a multi-page file from copies, because Pillow leaves encoder state on each page."""
    first, *others = (image.copy() for image in images)
    return encode_pillow_image(first, format, save_all=True, append_images=others, **options)
