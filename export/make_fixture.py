"""Write a test fixture for clients: an image, a model's output tensors and the decoded polygons."""

import argparse
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from tf_textdet import Detector
from tf_textdet.data.synth import SyntheticTextGenerator
from tf_textdet.images.encoding import encode_image
from tf_textdet.presets import WEIGHTS_DIRECTORY

IMAGE_SIDE = 256
SEED = 5
# Presets of the same method share a decoder, so one preset per method is enough.
FIXTURE_PRESETS = ("cohesion-mobile", "regression-mobile")


def write_fixture(model_path: Path, image: np.ndarray, directory: Path) -> None:
    """Write NAME.bin for each output tensor of an int8 model, and expected.json.

    Args:
        model_path: The .tflite file.
        image: (IMAGE_SIDE, IMAGE_SIDE, 3) uint8 pixels, which are neither resized nor padded.
        directory: The output directory.
    """
    runner = Interpreter(str(model_path)).get_signature_runner()
    directory.mkdir(parents=True, exist_ok=True)
    tensors = {}
    for name, values in sorted(runner(pixels=image[None]).items()):
        scale, zero_point = runner.get_output_details()[name]["quantization"]
        (directory / f"{name}.bin").write_bytes(values.tobytes())
        tensors[name] = {"shape": values.shape, "scale": scale, "zero_point": zero_point}
    detector = Detector(model_path)
    settings = json.loads(detector.settings.to_json())
    detector.settings = replace(detector.settings, size=IMAGE_SIDE, adaptive=False)
    expected = {"settings": settings, "tensors": tensors, **detector(image).to_dict()}
    (directory / "expected.json").write_text(json.dumps(expected) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "models",
        nargs="*",
        type=Path,
        default=[WEIGHTS_DIRECTORY / f"{name}.tflite" for name in FIXTURE_PRESETS],
        help=f"int8 .tflite files; by default {' and '.join(FIXTURE_PRESETS)}",
    )
    parser.add_argument(
        "--out", type=Path, default=Path(__file__).parent / "fixture", help="the output directory"
    )
    options = parser.parse_args()

    generator = SyntheticTextGenerator.from_builtin()
    image = generator.generate_scene(np.random.default_rng(SEED), IMAGE_SIDE).image
    for model_path in options.models:
        write_fixture(model_path, image, options.out / model_path.stem)
    (options.out / "image.png").write_bytes(encode_image(image, "PNG"))


if __name__ == "__main__":
    main()
