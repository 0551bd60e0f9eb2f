import io
import json
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from support.helpers import render_sign

from tf_textdet import Detections, TextdetError
from tf_textdet.geometry.polygons import create_box

IMAGE, BOXES = render_sign()
DETECTIONS = Detections(BOXES, [0.7, 0.8, 0.9], *IMAGE.size)


@pytest.mark.parametrize(
    "key",
    [-1, slice(2, None), [2], DETECTIONS.boxes[:, 1] > 100],
    ids=lambda key: type(key).__name__,
)
def test_indexing_selects_polygons_and_scores(key):
    selection = DETECTIONS[key]
    assert selection.scores.tolist() == [0.9]
    assert np.array_equal(selection.polygons, DETECTIONS.polygons[2:])


def test_empty_detections_have_empty_derived_values():
    empty = DETECTIONS[DETECTIONS.scores > 1]
    assert (empty.crops(IMAGE), empty.lines(), empty.boxes.shape) == ([], [], (0, 4))


def test_crops_rejects_image_of_other_size():
    with pytest.raises(TextdetError, match="480 x 260"):
        DETECTIONS.crops(IMAGE.resize((100, 100)))


@pytest.mark.parametrize(("name", "value"), [("height", 0), ("height", 1025), ("margin", -1)])
def test_crops_rejects_out_of_range_argument(name, value):
    with pytest.raises(TextdetError, match=f"{name} must be .*, not {value}"):
        DETECTIONS.crops(IMAGE, **{name: value})


def test_constructor_rejects_wrong_score_count():
    with pytest.raises(TextdetError, match="one score per polygon"):
        Detections(BOXES, [1], *IMAGE.size)


def test_constructor_rejects_polygon_with_two_vertices():
    with pytest.raises(TextdetError, match=r"not \(2, 2\)"):
        Detections([BOXES[0][:2]], [1], *IMAGE.size)


def test_draw_changes_pixels():
    assert (DETECTIONS.draw(IMAGE) != np.asarray(IMAGE)).any()


def test_preview_is_not_stored_outside_notebook(detector):
    assert detector(IMAGE).preview is None


def test_notebook_displays_drawn_polygons(detector, monkeypatch):
    monkeypatch.setitem(sys.modules, "ipykernel", None)
    detections = detector(IMAGE)
    assert np.array_equal(Image.open(io.BytesIO(detections._repr_png_())), detections.draw(IMAGE))


@pytest.mark.parametrize("detections", [DETECTIONS, DETECTIONS[:0]], ids=["words", "empty"])
def test_from_dict_inverts_to_dict(detections):
    record = json.loads(json.dumps(detections.to_dict()))
    assert Detections.from_dict(record | {"image": "a.jpg"}).to_dict() == record


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"detections": [{"score": 1}]}, "lacks the key 'polygon'"),
        ({"detections": None}, "not a detection record"),
        ({"detections": [{"polygon": [[0, 0], [1, 1]], "score": 1}]}, "n >= 3"),
        ({"detections": [{"polygon": [[0, 0], [1, 1], [None, 2]], "score": 1}]}, "finite"),
        ({"width": 0}, "positive size"),
    ],
)
def test_from_dict_rejects_invalid_record(changes, message):
    with pytest.raises(TextdetError, match=message):
        Detections.from_dict(DETECTIONS.to_dict() | changes)


@pytest.mark.parametrize(("margin", "padding"), [(0, 0), (0.5, 10)])
def test_mask_covers_overlapping_words_and_margin(margin, padding):
    boxes = [create_box(20.2, 20.2, 79.8, 39.8), create_box(50.2, 20.2, 119.8, 39.8)]
    expected = np.zeros((60, 125), bool)
    expected[20 - padding : 40 + padding, 20 - padding : 120 + padding] = True
    mask = Detections(boxes, [1, 1], 125, 60).mask(margin)
    assert mask.dtype == bool
    assert np.array_equal(mask, expected)


def test_empty_detections_have_empty_mask_lines_and_blocks():
    empty = DETECTIONS[:0]
    assert (empty.mask().sum(), len(empty.merge_lines()), len(empty.merge_blocks())) == (0, 0, 0)


def test_mask_rejects_negative_margin():
    with pytest.raises(TextdetError, match=r"`margin` must be .*, not -1"):
        DETECTIONS.mask(-1)


def test_to_supervision_passes_boxes_scores_and_masks(monkeypatch):
    monkeypatch.setitem(sys.modules, "supervision", SimpleNamespace(Detections=SimpleNamespace))
    converted = DETECTIONS.to_supervision(with_masks=True)
    assert np.array_equal(converted.xyxy, DETECTIONS.boxes)
    assert converted.confidence == pytest.approx([0.7, 0.8, 0.9])
    assert np.array_equal(converted.mask[1], DETECTIONS[1].mask(0))
