"""Image decoding and resizing as TensorFlow operations, for clients that send encoded files.

This mirrors `images.decoding`, `images.resize` and `Settings`. Parity tests compare the two.
"""

from collections.abc import Callable

import tensorflow as tf

from tf_textdet.settings import Settings

_EXIF_SEARCH_BYTES = 1 << 16
_SEARCH_PADDING = 16  # Exceeds the length of a tag, so that every slice is in range.
# The bytes before the value of the EXIF orientation tag (one SHORT), big- and little-endian.
_ORIENTATION_TAGS = (0x01, 0x12, 0, 3, 0, 0, 0, 1, 0), (0x12, 0x01, 3, 0, 1, 0, 0, 0)


def _read_exif_orientation(encoded: tf.Tensor) -> tf.Tensor:
    """Return the EXIF orientation of a JPEG file, or 1 if it has none."""
    header = tf.io.decode_raw(tf.strings.substr(encoded, 0, _EXIF_SEARCH_BYTES), tf.uint8)
    header = tf.pad(header, [[0, _SEARCH_PADDING]])
    length = tf.size(header) - _SEARCH_PADDING
    values = []
    for tag in _ORIENTATION_TAGS:
        is_match = tf.reduce_all([header[i : length + i] == byte for i, byte in enumerate(tag)], 0)
        values.append(tf.boolean_mask(header[len(tag) : length + len(tag)], is_match))
    return tf.cast(tf.concat([*values, tf.ones(1, tf.uint8)], 0)[0], tf.int32)


def decode_image(encoded: tf.Tensor) -> tf.Tensor:
    """Decode an image file to (height, width, 3) uint8 pixels, ignoring its EXIF orientation."""
    return tf.cond(
        tf.io.is_jpeg(encoded),
        lambda: tf.io.decode_jpeg(encoded, 3, dct_method="INTEGER_ACCURATE"),
        lambda: tf.io.decode_image(encoded, 3, expand_animations=False),
    )


def decode_oriented_image(encoded: tf.Tensor) -> tf.Tensor:
    """Decode as `decode_image` does, and apply the EXIF orientation of a JPEG file."""
    pixels = decode_image(encoded)
    orientation = tf.cond(
        tf.io.is_jpeg(encoded), lambda: _read_exif_orientation(encoded), lambda: 1
    )

    def transform_if(
        orientations: list[int], image: tf.Tensor, transform: Callable[[tf.Tensor], tf.Tensor]
    ) -> tf.Tensor:
        applies = tf.reduce_any(orientation == orientations)
        return tf.cond(applies, lambda: transform(image), lambda: image)

    pixels = transform_if([5, 6, 7, 8], pixels, lambda x: tf.transpose(x, (1, 0, 2)))
    pixels = transform_if([2, 3, 6, 7], pixels, lambda x: tf.reverse(x, [1]))
    return transform_if([3, 4, 7, 8], pixels, lambda x: tf.reverse(x, [0]))


def scale_image(pixels: tf.Tensor, settings: Settings) -> tf.Tensor:
    """Resize (height, width, 3) `pixels` by `Settings.compute_scale`, to rounded float32."""
    shape_hw = tf.cast(tf.shape(pixels)[:2], tf.float64)
    scale = tf.minimum(settings.size / tf.sqrt(tf.reduce_prod(shape_hw)), settings.max_zoom)
    target_shape_hw = tf.maximum(tf.cast(tf.round(shape_hw * scale), tf.int32), 1)
    # Bilinear interpolation aliases beyond a factor of two, so the image is halved first.
    (image,) = tf.while_loop(
        lambda x: tf.reduce_all(tf.shape(x)[:2] >= 2 * target_shape_hw),
        lambda x: [tf.image.resize(x, tf.shape(x)[:2] // 2)],
        [tf.ensure_shape(tf.cast(pixels, tf.float32), (None, None, 3))],
    )
    return tf.round(tf.image.resize(image, target_shape_hw))


def pad_images(pixels: tf.Tensor, settings: Settings) -> tf.Tensor:
    """Zero-pad (batch, height, width, 3) `pixels` to the settings' padded shape, as float32."""
    shape_hw = tf.shape(pixels)[1:3]
    padding = tf.maximum(shape_hw + -shape_hw % settings.multiple, settings.min_side) - shape_hw
    return tf.pad(tf.cast(pixels, tf.float32), [[0, 0], [0, padding[0]], [0, padding[1]], [0, 0]])
