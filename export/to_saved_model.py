"""Export a preset or run as the next version of a SavedModel, for TF Serving."""

import argparse

from tf_textdet.export import export
from tf_textdet.presets import DEFAULT_PRESET

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "model", nargs="?", default=DEFAULT_PRESET, help="a preset or a run directory"
    )
    parser.add_argument("--out", default="models/textdet")
    print(export(format="saved-model", **vars(parser.parse_args())))
