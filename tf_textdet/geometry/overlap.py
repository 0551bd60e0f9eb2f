"""Exact polygon intersections. A spatial index limits the work to pairs that touch."""

from typing import NamedTuple

import numpy as np
import shapely


class Overlaps(NamedTuple):
    """Overlapping pairs of polygons, sorted by `first` and then by `second`.

    Attributes:
        first: (pairs,) indices into the first array.
        second: (pairs,) indices into the second array.
        area: (pairs,) intersection areas.
    """

    first: np.ndarray
    second: np.ndarray
    area: np.ndarray

    def select(self, mask: np.ndarray) -> "Overlaps":
        """Return the pairs for which the (pairs,) `mask` is true."""
        return Overlaps(*(values[mask] for values in self))


def compute_overlaps(first: np.ndarray, second: np.ndarray | None = None) -> Overlaps:
    """Find the pairs of Shapely polygons with a positive intersection area.

    Args:
        first: (n,) Shapely polygons.
        second: (m,) Shapely polygons. If None, each pair within `first` is compared once.
    """
    others = first if second is None else second
    first_indices, second_indices = shapely.STRtree(others).query(first)
    order = np.lexsort((second_indices, first_indices))
    if second is None:
        order = order[first_indices[order] < second_indices[order]]
    first_indices = first_indices[order]
    second_indices = second_indices[order]
    areas = shapely.area(shapely.intersection(first[first_indices], others[second_indices]))
    return Overlaps(first_indices, second_indices, areas).select(areas > 0)


def compute_coverage(geometries: np.ndarray, covering: np.ndarray) -> np.ndarray:
    """Return the (n,) area fractions of n Shapely polygons inside the union of `covering`."""
    overlaps = compute_overlaps(geometries, covering)
    covered_areas = np.bincount(overlaps.first, overlaps.area, len(geometries)).astype(float)
    indices, starts, counts = np.unique(overlaps.first, return_index=True, return_counts=True)
    for index, start, count in zip(indices, starts, counts, strict=True):
        if count > 1:  # The sum of the intersections would count a doubly covered area twice.
            union = shapely.union_all(covering[overlaps.second[start : start + count]])
            covered_areas[index] = geometries[index].intersection(union).area
    return covered_areas / np.maximum(shapely.area(geometries), 1e-9)


def apply_polygon_nms(geometries: np.ndarray, max_iou: float, max_containment: float) -> np.ndarray:
    """Apply greedy non-maximum suppression.

    Args:
        geometries: (n,) Shapely polygons, in descending order of priority.
        max_iou: A polygon is suppressed if its IoU with an earlier, kept one exceeds this.
        max_containment: It is also suppressed if their intersection exceeds this fraction of the
            smaller polygon.

    Returns:
        The (n,) boolean mask of the kept polygons.
    """
    overlaps = compute_overlaps(geometries)
    areas = shapely.area(geometries)
    first_areas = areas[overlaps.first]
    second_areas = areas[overlaps.second]
    exceeds_iou = overlaps.area > max_iou * (first_areas + second_areas - overlaps.area)
    is_contained = overlaps.area > max_containment * np.minimum(first_areas, second_areas)
    conflicts = overlaps.select(exceeds_iou | is_contained)
    is_kept = np.ones(len(geometries), bool)
    for first, second in zip(conflicts.first.tolist(), conflicts.second.tolist(), strict=True):
        if is_kept[first]:
            is_kept[second] = False
    return is_kept
