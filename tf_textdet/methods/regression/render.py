"""A differentiable polygon renderer (the R of section 3.4)."""

from keras import ops

from tf_textdet.layers.base import Tensor


def render_polygons(polygons: Tensor, mask_side: int = 64, softness: float = 0.5) -> Tensor:
    """Render polygons as the sigmoid of each pixel's signed distance to the contour.

    The sign comes from the even-odd rule, so concave polygons are correct. The distance carries
    the gradient.

    Args:
        polygons: (..., n, 2) vertices, in pixels.
        mask_side: The height and width of each mask.
        softness: The distance, in pixels, that the sigmoid's argument is divided by.

    Returns:
        (..., mask_side, mask_side) masks with values from 0 to 1.
    """
    pixel_centers = ops.arange(mask_side, dtype=polygons.dtype) + 0.5
    edges = ops.roll(polygons, -1, axis=-2) - polygons
    edge_x, edge_y = edges[..., None, None, 0], edges[..., None, None, 1]
    # Pixel coordinates relative to each edge's start.
    x = pixel_centers - polygons[..., None, None, 0]  # (..., n, 1, mask_side)
    y = pixel_centers[:, None] - polygons[..., None, None, 1]  # (..., n, mask_side, 1)

    squared_lengths = edge_x * edge_x + edge_y * edge_y + 1e-9
    projections = x * (edge_x / squared_lengths) + y * (edge_y / squared_lengths)
    projections = ops.clip(projections, 0.0, 1.0)
    squared_distances = ops.square(x - projections * edge_x) + ops.square(y - projections * edge_y)
    distances = ops.sqrt(ops.min(squared_distances, axis=-3) + 1e-6)

    spans_row = ops.logical_xor(y < 0, y < edge_y)
    crosses_ray = spans_row & (x < y * edge_x / ops.where(edge_y == 0, 1.0, edge_y))
    is_inside = ops.sum(ops.cast(crosses_ray, "int32"), axis=-3) % 2
    signs = ops.cast(2 * is_inside - 1, polygons.dtype)
    return ops.sigmoid(signs * distances / softness)
