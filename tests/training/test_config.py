import pytest

from tf_textdet.settings import Settings
from tf_textdet.training.config import Config, load_config
from tf_textdet.training.config_sections import DetectSection


@pytest.mark.parametrize("section", ["model", "data", "augment", "train", "detect"])
def test_every_key_has_description(section):
    fields = Config.model_fields[section].annotation.model_fields
    assert [key for key, field in fields.items() if not field.description] == []


def test_detect_section_sets_settings():
    values = {"size": 640, "max_zoom": 3, "min_score": 0.1, "adaptive": False}
    config = load_config("cohesion-mobile").model_copy(update={"detect": DetectSection(**values)})
    assert config.settings() == Settings("cohesion", decode=config.settings().decode, **values)


@pytest.mark.parametrize("name", ["cohesion-nano", "cohesion-base", "cohesion-teacher"])
def test_fine_tune_config_inherits_network(name):
    initial_config = load_config(name)
    config = load_config("fine-tune", initial_config=initial_config)
    assert config.method == initial_config.method
    assert config.model.backbone == initial_config.model.backbone
    assert config.model.widths == initial_config.model.widths
