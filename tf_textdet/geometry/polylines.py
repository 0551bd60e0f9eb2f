"""Lengths and uniform sampling of polylines."""

import numpy as np


def compute_norms(vectors: np.ndarray) -> np.ndarray:
    """Return the Euclidean norms of (..., 2) vectors."""
    return np.hypot(vectors[..., 0], vectors[..., 1])


def normalize_vectors(vectors: np.ndarray) -> np.ndarray:
    """Scale (..., 2) vectors to unit length. Zero vectors stay zero."""
    return vectors / (compute_norms(vectors)[..., None] + 1e-9)


def close_ring(polygon: np.ndarray) -> np.ndarray:
    """Append the first vertex to (..., n, 2) polygons, giving (..., n + 1, 2) polylines."""
    return np.concatenate([polygon, polygon[..., :1, :]], axis=-2)


def compute_polyline_length(polyline: np.ndarray) -> np.ndarray:
    """Return the lengths of (..., n, 2) polylines."""
    return compute_norms(polyline[..., 1:, :] - polyline[..., :-1, :]).sum(-1)


def compute_arc_lengths(polyline: np.ndarray) -> np.ndarray:
    """Return the (n,) distances along an (n, 2) polyline from its start to each vertex."""
    return np.concatenate([[0], np.cumsum(compute_norms(polyline[1:] - polyline[:-1]))])


def interpolate_polyline(
    polyline: np.ndarray, vertex_positions: np.ndarray, query_positions: np.ndarray
) -> np.ndarray:
    """Interpolate a polyline linearly.

    Args:
        polyline: (n, 2) vertices.
        vertex_positions: (n,) increasing parameter values of the vertices, such as arc lengths.
        query_positions: (m,) parameter values to evaluate.

    Returns:
        (m, 2) points.
    """
    points = np.empty((len(query_positions), 2))
    points[:, 0] = np.interp(query_positions, vertex_positions, polyline[:, 0])
    points[:, 1] = np.interp(query_positions, vertex_positions, polyline[:, 1])
    return points


def resample_polyline(polyline: np.ndarray, point_count: int) -> np.ndarray:
    """Return (point_count, 2) evenly spaced points on an (n, 2) polyline, including both ends."""
    arc_lengths = compute_arc_lengths(polyline)
    spacing = arc_lengths[-1] / (point_count - 1)
    return interpolate_polyline(polyline, arc_lengths, np.arange(point_count) * spacing)
