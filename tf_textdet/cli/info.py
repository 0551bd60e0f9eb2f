"""`textdet info`."""

import json
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path

from tf_textdet.presets import DEFAULT_PRESET, get_preset_path


def add_arguments(parser: ArgumentParser) -> None:
    """Add the options of `run_command`."""
    parser.add_argument(
        "model",
        nargs="?",
        default=DEFAULT_PRESET,
        metavar="M",
        help="a preset, run directory, exported model or server URL (default: %(default)s)",
    )
    parser.add_argument("--json", action="store_true", dest="as_json", help="print one JSON object")


def run_command(model: str, as_json: bool) -> None:
    """Print a model's runtime, file size, input size and stored settings."""
    from tf_textdet.model_loading import load_runtime

    runtime = load_runtime(model)
    path = get_preset_path(model, ".tflite") or Path(model)
    properties = {
        "model": model,
        "runtime": type(runtime).__module__.rpartition(".")[2],
        "file_bytes": path.stat().st_size if path.is_file() else None,
        "fixed_size_wh": runtime.fixed_shape_hw and runtime.fixed_shape_hw[::-1],
    }
    settings = asdict(runtime.settings)
    if as_json:
        print(json.dumps({**properties, "settings": settings}))
        return
    decoder_settings = {f"decode.{key}": value for key, value in settings.pop("decode").items()}
    for key, value in (properties | settings | decoder_settings).items():
        print(f"{key}: {value if isinstance(value, str) else json.dumps(value)}")
