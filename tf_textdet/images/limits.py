"""The maximum image size."""

from tf_textdet.errors import TextdetError

MAX_PIXELS = 250_000_000


def check_pixel_limit(width: float, height: float) -> None:
    """Raise `TextdetError` if an image of this size has more than `MAX_PIXELS` pixels."""
    if width * height > MAX_PIXELS:
        raise TextdetError(
            f"{width:.0f} x {height:.0f} pixels "
            f"is over the limit of {MAX_PIXELS // 10**6} megapixels"
        )
