"""A training config: one YAML file, validated before anything runs."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import yaml
from pydantic import SerializeAsAny, ValidationError, field_validator

from tf_textdet.data.augmentation.config import AugmentationSection
from tf_textdet.data.config import DataSection
from tf_textdet.errors import TextdetError, format_error
from tf_textdet.methods import get_config_class
from tf_textdet.methods.config import MethodConfig
from tf_textdet.presets import CONFIG_DIRECTORY, list_config_names
from tf_textdet.settings import Settings
from tf_textdet.training.config_sections import DetectSection, ModelSection, TrainSection
from tf_textdet.utils.config_section import ConfigSection


class Config(ConfigSection):
    """All sections of a config. Each key is described in its Pydantic field."""

    method: SerializeAsAny[MethodConfig]
    model: ModelSection = ModelSection()
    data: DataSection = DataSection()
    augment: AugmentationSection = AugmentationSection()
    train: TrainSection = TrainSection()
    detect: DetectSection = DetectSection()

    @field_validator("method", mode="before")
    @classmethod
    def _parse_method_section(cls, value: Any) -> Any:
        if isinstance(value, dict):
            return get_config_class(str(value.get("name"))).model_validate(value)
        return value

    @property
    def crops_per_step(self) -> int:
        """The number of mosaic cells in a global batch."""
        return self.train.batch * self.augment.tiles**2

    def settings(self) -> Settings:
        """Return the detection settings of a model of this config, before any tuning."""
        return Settings(
            method=self.method.name,
            min_side=self.method.min_side,
            decode=self.method.get_decode_options(),
            **self.detect.model_dump(include={field.name for field in fields(Settings)}),
        )


def parse_config(values: Any, source: object) -> Config:
    """Validate a mapping of sections.

    Raises:
        TextdetError: A key is unknown or a value is invalid. The message starts with `source`.
    """
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        first_error = error.errors()[0]
        key = ".".join(map(str, first_error["loc"])) or "the file"
        if first_error["type"] == "extra_forbidden":
            raise TextdetError(f"{source}: unknown key {key}") from error
        message = first_error["msg"].removeprefix("Value error, ")
        if not isinstance(first_error["input"], dict):
            message += f" (received {first_error['input']!r})"
        raise TextdetError(f"{source}: {key}: {message}") from error


def _read_config_file(name: str | Path) -> dict[str, Any]:
    path = Path(name)
    if not path.is_file():
        path = CONFIG_DIRECTORY / f"{str(name).removesuffix('.yaml')}.yaml"
    if not path.is_file():
        shipped_names = ", ".join(list_config_names())
        raise TextdetError(f"{name}: no such config file, and not one of {shipped_names}")
    try:
        values = yaml.safe_load(path.read_bytes())
    except (OSError, yaml.YAMLError) as error:
        raise TextdetError(f"{name}: cannot read the config: {format_error(error)}") from error
    if not isinstance(values, dict):
        raise TextdetError(f"{name}: a config must be a YAML mapping of sections such as 'train:'")
    return values


def _apply_override(values: dict[str, Any], override: str) -> None:
    dotted_key, equals_sign, value_text = override.partition("=")
    section, dot, key = dotted_key.strip().partition(".")
    if not (equals_sign and dot):
        raise TextdetError(f"`overrides` {override}: expected section.key=value")
    try:
        values[section] = {**(values.get(section) or {}), key: yaml.safe_load(value_text)}
    except (yaml.YAMLError, TypeError) as error:
        raise TextdetError(f"`overrides` {override}: {format_error(error)}") from error


def _inherit_network(values: dict[str, Any], initial_config: Config) -> None:
    values["method"] = initial_config.method.model_dump()
    _apply_override(values, f"model.backbone={initial_config.model.backbone}")
    if initial_config.model.widths:
        _apply_override(values, f"model.widths={list(initial_config.model.widths)}")
        _apply_override(values, "model.imagenet=false")


def load_config(
    name: str | Path, overrides: Sequence[str] = (), initial_config: Config | None = None
) -> Config:
    """Read and validate a config.

    Args:
        name: The path of a YAML file, or the name of a shipped config.
        overrides: Changes such as "train.batch=8".
        initial_config: The config of the model that training starts from. A file without a
            `method` section takes its method, backbone and widths.

    Raises:
        TextdetError: The file is missing or invalid, or an override is.
    """
    values = _read_config_file(name)
    if "method" not in values:
        if initial_config is None:
            raise TextdetError(
                f"{name}: has no method section, so it needs a preset or run as "
                "`initial_checkpoint`"
            )
        _inherit_network(values, initial_config)
    for override in overrides:
        _apply_override(values, override)
    return parse_config(values, name)
