"""Helpers for the tests that export models."""

import runpy
import sys
from pathlib import Path
from unittest import mock

from support.helpers import render_sign
from support.images import encode_pillow_image
from support.labels import create_exif

SCRIPTS_DIRECTORY = Path(__file__).parents[2] / "export"
# A conversion is expensive and depends on the method, so one preset per method is converted.
COHESION_PRESET = "cohesion-mobile"
REGRESSION_PRESET = "regression-mobile"
METHOD_PRESETS = (COHESION_PRESET, REGRESSION_PRESET)


def create_verification_directory(tmp_path_factory):
    """Create a `check_on` directory of one small image, which is cheaper than the default six."""
    directory = tmp_path_factory.mktemp("verification")
    render_sign()[0].save(directory / "sign.png")
    return directory


def run_script(name, *arguments):
    """Run a script of export/ in this process."""
    with mock.patch.object(sys, "argv", [name, *map(str, arguments)]):
        runpy.run_path(str(SCRIPTS_DIRECTORY / name), run_name="__main__")


def encode_with_orientation(image, format="JPEG", orientation=1):
    """Encode a Pillow image with an EXIF orientation tag."""
    return encode_pillow_image(image, format, exif=create_exif(orientation), quality=95)
