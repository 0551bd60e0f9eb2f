import pytest

from tf_textdet import TextdetError
from tf_textdet.settings import FORMAT_VERSION, Settings


def test_json_round_trip_keeps_settings():
    settings = Settings("cohesion", size=640, decode={"skeleton_threshold": 0.3})
    assert Settings.from_json(settings.to_json(), "model") == settings


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        (None, "not a tf-textdet model"),
        ("{", "settings are corrupt"),
        ('{"format_version": 1, "method": "cohesion", "size": 1}', r"corrupt \(size must be"),
        (f'{{"format_version": {FORMAT_VERSION + 1}}}', "upgrade tf-textdet"),
    ],
)
def test_from_json_rejects_invalid_metadata(text, expected_message):
    with pytest.raises(TextdetError, match=f"^model.tflite: .*{expected_message}"):
        Settings.from_json(text, "model.tflite")


@pytest.mark.parametrize(("shape_hw", "expected_scale"), [((1024, 4096), 0.5), ((10, 10), 1.5)])
def test_scale_follows_area_up_to_max_zoom(shape_hw, expected_scale):
    assert Settings("cohesion", size=1024, max_zoom=1.5).compute_scale(*shape_hw) == expected_scale


def test_padded_shape_respects_multiple_and_min_side():
    assert Settings("cohesion", multiple=32, min_side=64).compute_padded_shape(5, 97) == (64, 128)
