from tf_textdet.geometry.overlap import apply_polygon_nms, compute_coverage
from tf_textdet.geometry.polygons import create_box, to_shapely_polygons


def create_geometries(*boxes):
    return to_shapely_polygons([create_box(*box) for box in boxes])


def test_nms_keeps_polygon_that_overlaps_only_a_suppressed_one():
    geometries = create_geometries((0, 0, 10, 10), (4, 0, 14, 10), (8, 0, 18, 10))
    assert apply_polygon_nms(geometries, 0.3, 0.6).tolist() == [True, False, True]


def test_nms_suppresses_contained_polygon():
    geometries = create_geometries((0, 0, 10, 10), (1, 1, 3, 3))
    assert apply_polygon_nms(geometries, 0.3, 0.6).tolist() == [True, False]


def test_coverage_counts_doubly_covered_area_once():
    geometries = create_geometries((0, 0, 10, 10), (50, 0, 60, 9))
    covering = create_geometries((0, 0, 4, 10), (2, 0, 6, 10))
    assert compute_coverage(geometries, covering).tolist() == [0.6, 0]
