"""Masks of icons, barcodes and matrix codes, which are hard negatives."""

from random import Random

import cv2
import numpy as np

# Shapes on a 10 x 10 grid. `p` is a polygon and `l` a polyline, of xy digit pairs. `c` is a
# circle and `o` a ring: x, y and radius. Polygons and circles are filled in the solid style.
_ICON_SHAPES = {
    "envelope": "l0292980802 l025692",
    "home": "p50958589696646492925 l055095",
    "search": "l5599 o333",
    "person": "c522 p19173575979919",
    "menu": "l1292 l1595 l1898",
    "folder": "p01314292980801",
    "document": "l1060838919101060 l3464 l3666",
    "play": "p218529",
    "download": "l5056 l235683 l07099997",
    "lock": "p14848919 l343241516264",
    "bell": "p17232241618283971717 c591",
    "trash": "p23837939 l1292 l4161",
    "cart": "l0011368692 l2292 c381 c881",
    "clock": "o554 l525576",
    "heart": "p53311103045994937153",
    "speech": "p01919646191606",
    "flag": "l1019 p11917395 l1595",
    "grid": "p11414414 p61919464 p16464919 p66969969",
    "camera": "l02223161729298080202 c552",
    "pencil": "p0917719328",
    "speaker": "p03235059260603 l739576",
    "battery": "p02828707 l9495",
    "signal": "l1918 l3936 l6963 l9990",
    "calendar": "l0191990901 l0393 l2022 l7072 c361",
    "image": "l0191980801 p173456758717 c731",
    "arrow": "p04545195585606",
    "pin": "c533 p255985",
}
_CELL_SIZE = 6
_CANVAS_SIZE = 66


def _draw_radial_icon(canvas: np.ndarray, is_gear: bool, thickness: int) -> None:
    radii = np.tile([29, 29, 20, 20], 8) if is_gear else np.tile([31, 13], 5)
    angles = np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    points = (33 + radii * np.array([np.sin(angles), -np.cos(angles)])).T.astype(np.int32)
    cv2.drawContours(canvas, [points], 0, 255, thickness, cv2.LINE_AA)
    if is_gear:
        cv2.circle(canvas, (33, 33), 9, 0 if thickness < 0 else 255, thickness, cv2.LINE_AA)


def render_icon(random: Random, icon_size: int, solid: bool) -> np.ndarray:
    """Return the mask of a random user interface icon of `icon_size` x `icon_size` pixels."""
    canvas = np.zeros((_CANVAS_SIZE, _CANVAS_SIZE), np.uint8)
    stroke_width = random.randint(4, 7)
    thickness = -1 if solid else stroke_width
    name = random.choice([*_ICON_SHAPES, "gear", "gear", "star", "star"])
    if name not in _ICON_SHAPES:
        _draw_radial_icon(canvas, name == "gear", thickness)
    for shape in _ICON_SHAPES.get(name, "").split():
        values = np.array([int(digit) + 1 for digit in shape[1:]], np.int32) * _CELL_SIZE
        if shape[0] in "co":
            x, y, radius = values.tolist()
            circle_thickness = thickness if shape[0] == "c" else stroke_width
            cv2.circle(canvas, (x, y), radius - _CELL_SIZE, 255, circle_thickness, cv2.LINE_AA)
        elif shape[0] == "p":
            cv2.drawContours(canvas, [values.reshape(-1, 2)], 0, 255, thickness, cv2.LINE_AA)
        else:
            cv2.polylines(canvas, [values.reshape(-1, 2)], False, 255, stroke_width, cv2.LINE_AA)
    return cv2.resize(canvas, (icon_size, icon_size), interpolation=cv2.INTER_AREA)


def render_barcode(random: Random, size_wh: tuple[int, int]) -> np.ndarray:
    """Return a mask of `size_wh` with vertical bars of random widths."""
    bar_count = 2 * max(int(size_wh[0] / random.uniform(5, 10)), 4) + 1
    widths = random.choices([1, 2, 3, 4], (5, 3, 2, 1), k=bar_count)
    row = np.repeat(np.resize(np.array([255, 0], np.uint8), bar_count), widths)
    return cv2.resize(row[None].repeat(4, axis=1), size_wh, interpolation=cv2.INTER_LINEAR)


def render_matrix_code(random: Random, side: int) -> np.ndarray:
    """Return a (side, side) mask of random modules with three finder patterns, like a QR code."""
    module_count = random.choice([21, 25, 29, 33])
    values = np.frombuffer(random.randbytes(module_count**2), np.uint8)
    modules = ((values & 1) * np.uint8(255)).reshape(module_count, module_count)
    for x, y in ((3, 3), (module_count - 4, 3), (3, module_count - 4)):
        for radius, value in ((4, 0), (3, 255), (2, 0), (1, 255)):
            cv2.rectangle(modules, (x - radius, y - radius), (x + radius, y + radius), value, -1)
    return cv2.resize(modules, (side, side), interpolation=cv2.INTER_AREA)
