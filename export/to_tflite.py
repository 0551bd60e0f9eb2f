"""Export a preset or run as TFLite, for phones and small boards."""

import argparse

from tf_textdet.export import export
from tf_textdet.presets import DEFAULT_PRESET

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "model", nargs="?", default=DEFAULT_PRESET, help="a preset or a run directory"
    )
    parser.add_argument("--out", default="textdet.tflite")
    parser.add_argument("--format", default="tflite-int8", help="also tflite-fp16 or tflite")
    parser.add_argument(
        "--size", nargs=2, type=int, metavar=("WIDTH", "HEIGHT"), help="a fixed input size"
    )
    parser.add_argument("--calibrate", metavar="DIR", help="images for int8 calibration")
    print(export(**vars(parser.parse_args())))
