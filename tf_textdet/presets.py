"""The pretrained models that ship with the package."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
WEIGHTS_DIRECTORY = _PACKAGE / "weights"
# The configs are inside the package in a wheel, and beside it in a source checkout.
CONFIG_DIRECTORY = (_PACKAGE if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent) / "configs"
PRESETS = ("cohesion-mobile", "regression-mobile")
DEFAULT_PRESET = "cohesion-mobile"


def get_preset_path(name: object, suffix: str) -> Path | None:
    """Return a preset's ".tflite" or ".safetensors" file, or None if `name` is not a preset."""
    if isinstance(name, str) and name in PRESETS:
        return WEIGHTS_DIRECTORY / f"{name}{suffix}"
    return None


def list_config_names() -> list[str]:
    """Return the sorted names of the shipped training configs."""
    return sorted(path.stem for path in CONFIG_DIRECTORY.glob("*.yaml"))
