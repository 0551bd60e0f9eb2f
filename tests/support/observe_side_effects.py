"""Import tf_textdet, detect in the given images, and write the observed side effects as JSON.

Usage: python observe_side_effects.py REPORT_PATH IMAGE_PATH...
"""

import contextlib
import io
import json
import os
import sys
from pathlib import Path
from types import ModuleType
from unittest import mock

from PIL import Image, ImageFile

assigned_names = []


class RecordingModule(ModuleType):
    """Records assignments from other modules, including those that are reverted later."""

    def __setattr__(self, name, value):
        assigned_names.append(name)
        super().__setattr__(name, value)


def get_pillow_state():
    return Image.MAX_IMAGE_PIXELS, ImageFile.LOAD_TRUNCATED_IMAGES, dict(Image.OPEN)


def get_descriptor_targets():
    return [(status.st_dev, status.st_ino) for status in map(os.fstat, (1, 2))]


def main(report_path, *image_paths):
    Image.init()  # Pillow registers its own plugins lazily.
    Image.__class__ = RecordingModule
    ImageFile.__class__ = RecordingModule
    initial_pillow_state = get_pillow_state()
    initial_descriptor_targets = get_descriptor_targets()
    python_output = io.StringIO()
    with (
        mock.patch.object(os, "dup2", wraps=os.dup2) as dup2,
        contextlib.redirect_stdout(python_output),
        contextlib.redirect_stderr(python_output),
    ):
        from tf_textdet import Detector

        detector = Detector()
        word_counts = [len(detector(path)) for path in image_paths]
    report = {
        "word_counts": word_counts,
        "assigned_pillow_names": assigned_names,
        "is_pillow_state_unchanged": get_pillow_state() == initial_pillow_state,
        "dup2_call_count": dup2.call_count,
        "are_descriptors_unchanged": get_descriptor_targets() == initial_descriptor_targets,
        "python_output": python_output.getvalue(),
    }
    Path(report_path).write_text(json.dumps(report))


if __name__ == "__main__":
    main(*sys.argv[1:])
