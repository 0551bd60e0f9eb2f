"""The artifacts of scanners, fax machines and cameras."""

import cv2
import numpy as np

from tf_textdet.geometry.polygons import create_box

_BINARIZE_PROBABILITY = 0.6
_FAX_PROBABILITY = 0.3
_SPECKLE_PROBABILITY = 0.6
_STREAK_PROBABILITY = 0.15
_BLUR_PROBABILITY = 0.35
_JPEG_PROBABILITY = 0.5


def _sample_noise(rng: np.random.Generator, cell_count: int, side: int) -> np.ndarray:
    """Return uniform uint8 noise on a grid of `cell_count` x `cell_count`, resized to `side`."""
    noise = np.frombuffer(rng.bytes(cell_count**2), np.uint8).reshape(cell_count, cell_count)
    return cv2.resize(noise, (side, side))


def degrade_strokes(mask: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Thicken or break the strokes of a square coverage mask, and add speckle."""
    side = len(mask)
    if rng.random() < _BINARIZE_PROBABILITY:
        is_fax = rng.random() < _FAX_PROBABILITY
        scan_side = side if is_fax else 2 * side
        scan = cv2.resize(mask, (scan_side, scan_side))
        strength = rng.uniform(0.05, 0.3 if is_fax else 0.5)
        noise = _sample_noise(rng, int(side * rng.uniform(0.5, 1)) + 1, scan_side)
        scan = cv2.addWeighted(scan, 1, noise, strength, -128 * strength)
        threshold = rng.uniform(
            max(128 * strength + 4, 70 if is_fax else 55), 105 if is_fax else 118
        )
        scan = cv2.threshold(scan, threshold, 255, cv2.THRESH_BINARY)[1]
        mask = cv2.resize(scan, (side, side), interpolation=cv2.INTER_AREA)
    else:
        mask = cv2.GaussianBlur(mask, (3, 3), rng.uniform(0.3, 0.6))
        toner = cv2.convertScaleAbs(_sample_noise(rng, side // 6 + 1, side), alpha=0.4, beta=153)
        mask = cv2.multiply(mask, toner, scale=rng.uniform(1.1, 2) / 255)
    if rng.random() < _SPECKLE_PROBABILITY:
        rows, columns = rng.integers(0, side, (2, int(side * rng.uniform(0.05, 1.2) ** 3) + 5))
        mask[rows, columns] = rng.integers(90, 256, len(rows))
        for center in rng.integers(0, side, (rng.integers(12), 2)).tolist():
            cv2.circle(mask, center, 1, 255, -1)
    if rng.random() < _STREAK_PROBABILITY:
        column = mask[:, rng.integers(side)]
        column[rng.random(side) < rng.uniform(0.3, 1)] = 200
    return mask


def degrade_scan(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return `image` as gray RGB, with paper noise, blur and JPEG artifacts."""
    gray = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    strength = rng.choice([0, rng.uniform(0, 0.12)])
    noise = _sample_noise(rng, len(gray) // 2 + 1, len(gray))
    gray = cv2.addWeighted(gray, 1, noise, strength, -128 * strength)
    if rng.random() < _BLUR_PROBABILITY:
        gray = cv2.GaussianBlur(gray, (3, 3), rng.uniform(0.4, 0.7))
    if rng.random() < _JPEG_PROBABILITY:
        _, encoded = cv2.imencode(
            ".jpg", gray, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(30, 85))]
        )
        gray = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE))
    return cv2.cvtColor(gray, cv2.COLOR_GRAY2RGB)


def warp_page(
    image: np.ndarray, points: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return the page in perspective on a random surface, and `points` transformed with it."""
    side = len(image)
    corners = create_box(0, 0, side, side).astype(np.float32)
    target = corners + (side / 2 - corners) * rng.uniform(0, 0.14, (4, 2))
    matrix = cv2.getPerspectiveTransform(corners, target.astype(np.float32))
    surface_color = rng.uniform(30, 200) + rng.uniform(-25, 25, 3)
    image = cv2.warpPerspective(image, matrix, (side, side), borderValue=surface_color.tolist())
    if points.size:  # OpenCV puts pixel centers at integers, and labels put them at halves.
        warped = cv2.perspectiveTransform(points.reshape(1, -1, 2) - 0.5, matrix)
        points = warped.reshape(points.shape) + 0.5
    return image, points
