"""Changes of color and image quality, which move no label. Images are (height, width, 3) uint8."""

import cv2
import numpy as np

from tf_textdet.data.augmentation.config import AugmentationSection

_GRAYSCALE_PROBABILITY = 0.08
_CHANNEL_PERMUTATION_PROBABILITY = 0.25
_COLOR_ROTATION_PROBABILITY = 0.1
_INVERSION_PROBABILITY = 0.06
_CONTRAST_PIVOT = 115  # The gray level that a change of contrast leaves unchanged.
_UNIT_GAIN = 128  # Illumination gains are stored as uint8 multiples of 1 / 128.


def jitter_color(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Randomize saturation, color cast, contrast and brightness, and sometimes hue or polarity."""
    saturation = 0 if rng.random() < _GRAYSCALE_PROBABILITY else rng.uniform(0.6, 1.4)
    matrix = saturation * np.eye(3) + (1 - saturation) / 3
    random_value = rng.random()
    if random_value < _CHANNEL_PERMUTATION_PROBABILITY:
        matrix = matrix[rng.permutation(3)]
    elif random_value < _CHANNEL_PERMUTATION_PROBABILITY + _COLOR_ROTATION_PROBABILITY:
        # Any rotation of the color cube: light on dark may become red on blue.
        matrix = np.linalg.qr(rng.normal(size=(3, 3)))[0] * rng.choice([-1, 1], 3)
    gains = rng.uniform(0.55, 1.35) * rng.uniform(0.92, 1.08, 3)
    if rng.random() < _INVERSION_PROBABILITY:
        gains = -gains
    matrix = matrix * gains[:, None]
    offsets = _CONTRAST_PIVOT * (1 - matrix.sum(1)) + rng.uniform(-30, 30)
    return cv2.transform(image, np.column_stack([matrix, offsets]))


def apply_illumination(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Multiply by a smooth random field with noise, which simulates uneven light and dirt."""
    resolution = int(rng.choice([16, 48, 128]))
    field = cv2.resize(rng.uniform(0.65, 1.2, (4, 4)), (resolution, resolution))
    field = field + rng.normal(0, rng.uniform(0, 0.07), (resolution, resolution))
    gains = cv2.merge([(field * _UNIT_GAIN).clip(0, 255).astype(np.uint8)] * 3)
    return cv2.multiply(image, cv2.resize(gains, image.shape[1::-1]), scale=1 / _UNIT_GAIN)


def _apply_defocus(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return cv2.GaussianBlur(image, (5, 5), rng.uniform(0.5, 1.2))


def _apply_motion_blur(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return cv2.blur(image, (5, 1) if rng.random() < 0.6 else (1, 3))


def _add_sensor_noise(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    strength = rng.uniform(0.03, 0.14)
    noise = np.frombuffer(rng.bytes(image.size), np.uint8).reshape(image.shape)
    return cv2.addWeighted(image, 1, noise, strength, -128 * strength)


def _apply_jpeg_compression(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    _, encoded = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(20, 70))])
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))


def apply_degradation(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Apply one of defocus, motion blur, sensor noise and JPEG compression."""
    degradations = _apply_defocus, _apply_motion_blur, _add_sensor_noise, _apply_jpeg_compression
    return degradations[rng.integers(len(degradations))](image, rng)


def apply_photometric_augmentation(
    image: np.ndarray, options: AugmentationSection, rng: np.random.Generator
) -> np.ndarray:
    """Apply illumination, color jitter and degradation, each with its probability in `options`."""
    if rng.random() < options.shade:
        image = apply_illumination(image, rng)
    if rng.random() < options.colour:
        image = jitter_color(image, rng)
    if rng.random() < options.degrade:
        image = apply_degradation(image, rng)
    return image
