"""The examples and name lists at the end of each command's `--help`."""

import textwrap
from argparse import RawDescriptionHelpFormatter
from typing import Any

from tf_textdet.presets import PRESETS, list_config_names

_LINE_WIDTH = 78

# Formats and protocols are repeated here, because importing their registries would import NumPy
# and OpenCV. tests/cli/test_help_text.py compares each list with its registry.
NAME_LISTS = {
    "presets": PRESETS,
    "configs": list_config_names(),
    "label formats": """polygons polygons-yx icdar2013 icdar2015 mlt ctw1500-old td500 yolo mat
        ctw1500-xml cvat detect coco mmocr labelme label-studio paddleocr totaltext voc cvat-video
        label-studio-min funsd coco-text textocr hiertext""".split(),
    "output label formats": "icdar coco paddleocr labelme".split(),
    "image formats": "jpg jpeg png webp avif".split(),
    "export formats": "tflite-int8 tflite-fp16 tflite onnx saved-model weights".split(),
    "protocols": "iou deteval tiou coverage".split(),
}

# Per command: the arguments of its examples, and the keys of the name lists that apply to it.
COMMAND_HELP: dict[str, tuple[list[str], list[str]]] = {
    "textdet": (["detect photo.jpg --draw", "detect --help"], ["presets"]),
    "detect": (
        ["detect photo.jpg --draw", "detect scans --format coco --out labels"],
        ["presets", "output label formats"],
    ),
    "evaluate": (
        [
            "evaluate my-test --model runs/mine --report report.html",
            "evaluate gt.zip --predictions submission.zip --protocol tiou",
        ],
        ["presets", "protocols", "label formats"],
    ),
    "train": (
        [
            "train fine-tune --from cohesion-mobile --data my-train --out runs/mine",
            "train cohesion-nano --from cohesion-mobile --teacher runs/mine --data my-train "
            "--unlabeled photos --out runs/nano",
        ],
        ["configs", "presets", "label formats"],
    ),
    "export": (
        ["export runs/mine --format onnx --out model.onnx"],
        ["presets", "export formats"],
    ),
    "info": (["info model.tflite --json"], ["presets"]),
    "data": (["data check my-train my-test", "data convert --help"], []),
    "check": (["data check my-train my-test"], ["label formats"]),
    "show": (["data show my-train --count 4 --out shown"], ["configs", "label formats"]),
    "convert": (
        ["data convert my-train --to coco --max-side 1280 --out smaller"],
        ["label formats", "output label formats", "image formats"],
    ),
    "synth": (["data synth --count 1000 --out synthetic"], []),
}


def _format_name_list(title: str) -> str:
    names = textwrap.fill(
        ", ".join(NAME_LISTS[title]),
        _LINE_WIDTH,
        initial_indent="  ",
        subsequent_indent="  ",
        break_on_hyphens=False,
    )
    return f"{title}:\n{names}"


def get_help_options(command: str) -> dict[str, Any]:
    """Return the `ArgumentParser` keywords that add the names and examples of `command`."""
    examples, titles = COMMAND_HELP[command]
    sections = [_format_name_list(title) for title in titles]
    sections.append("\n".join(["examples:", *(f"  textdet {example}" for example in examples)]))
    return {"epilog": "\n\n".join(sections), "formatter_class": RawDescriptionHelpFormatter}
